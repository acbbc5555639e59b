// The worker that runs the engine. It does one job at a time.

import initialise, { annotate, HubSession } from "#bindings";
import type { AnnotationEvent, Handover } from "../shared/messages.ts";
import { loadModule } from "../shared/wasm.ts";
import { type Signals, watchSignals } from "./host.ts";

export interface Job extends Partial<Handover> {
  line?: string;
  signals?: Signals;
}

let isInitialised = false;
let session: HubSession | undefined;

async function run({ module, line, signals = {}, annotate: pdn }: Job): Promise<void> {
  try {
    if (!isInitialised) await initialise({ module_or_path: module ?? (await loadModule()) });
    isInitialised = true;
    watchSignals(signals);
    if (line !== undefined) {
      session ??= new HubSession();
      session.execute(line);
    }
    if (pdn !== undefined) postMessage({ kind: "done", game: annotate(pdn) } satisfies AnnotationEvent);
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    postMessage(`error message="${message.replaceAll('"', "'")}"`);
    // A client waits for the `done` of every `go`.
    if (/^\s*go\b/i.test(line ?? "")) postMessage("done");
  }
  if (line !== undefined) postMessage(null);
}

export function serve(): void {
  let queue = Promise.resolve();
  self.onmessage = ({ data }: MessageEvent<Job>) => {
    queue = queue.then(() => run(data));
  };
}
