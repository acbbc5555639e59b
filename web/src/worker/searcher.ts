// The worker that runs the engine. It does one job at a time, and posts `null` when that is done.

import initialise, { HubSession, review } from "#bindings";
import { type Signals, watchSignals } from "./host.ts";
import type { ReviewEvent } from "./messages.ts";

export interface Job {
  line?: string;
  signals?: Signals;
  /** A `stop` or `ponder-hit` that came while the job was waiting. */
  interruption?: string;
  /** The PDN of a game to review. */
  review?: string;
}

/** Enough searches on the side for a browser to optimise the code that they run. */
const EXERCISE = { rounds: 4, nodes: 100_000 };

let session: HubSession | undefined;
let hasExercised = false;

function execute(line: string): void {
  session ??= new HubSession();
  if (/^\s*init\b/i.test(line) && !hasExercised) {
    hasExercised = true;
    for (let round = 0; round < EXERCISE.rounds; round++) session.exercise(EXERCISE.nodes);
  }
  session.execute(line);
}

export function serve(): void {
  let isInitialised = false;
  self.onmessage = async ({ data }: MessageEvent<{ job: Job; module: WebAssembly.Module }>) => {
    const { line, signals = {}, interruption, review: pdn } = data.job;
    try {
      if (!isInitialised) await initialise({ module_or_path: data.module });
      isInitialised = true;
      watchSignals(signals, interruption);
      if (line !== undefined) execute(line);
      if (pdn !== undefined) postMessage({ kind: "done", game: review(pdn) } satisfies ReviewEvent);
    } catch (error) {
      postFailure(data.job, error);
    }
    postMessage(null);
  };
}

export function postFailure({ line = "" }: Job, error: unknown): void {
  const message = error instanceof Error ? error.message : String(error);
  postMessage(`error message="${message.replaceAll('"', "'")}"`);
  // A client waits for the `done` of every `go`.
  if (/^\s*go\b/i.test(line)) postMessage("done");
}
