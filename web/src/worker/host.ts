// The functions that the WebAssembly imports. `web/engine/src/host.rs` declares them.

import type { ReviewEvent } from "./messages.ts";

/**
 * A `blob:` address for each command that can interrupt a search. The search fetches them now and
 * then, and the listening worker sends a command by revoking its address.
 */
export type Signals = { stop?: string; "ponder-hit"?: string };

/** Each fetch holds the search up for some milliseconds, and `stop` should take under a hundred. */
const POLL_MILLISECONDS = 70;

/** A download that stalls has to end in an error, or the client would wait for ever. */
const DOWNLOAD_MILLISECONDS = 60_000;

let signals: Signals = {};
let early: string | undefined;
let lastPoll = 0;

/** `command` is one that came before the search began. */
export function watchSignals(next: Signals, command?: string): void {
  [signals, early] = [next, command];
  lastPoll = performance.now();
}

/** The command that has come since the last call, if any. */
export function pollInterruption(): string | undefined {
  if (early) {
    const command = early;
    early = undefined;
    return command;
  }
  if (performance.now() < lastPoll + POLL_MILLISECONDS) return undefined;
  const command = (["stop", "ponder-hit"] as const).find((name) => signals[name] && !fetchBlocking(signals[name]));
  if (command) delete signals[command];
  lastPoll = performance.now();
  return command;
}

/** Waits for the answer, which only a worker may do. */
export function fetchBlocking(address: string): Uint8Array | undefined {
  const request = new XMLHttpRequest();
  request.open("GET", address, false);
  request.responseType = "arraybuffer";
  request.timeout = DOWNLOAD_MILLISECONDS;
  try {
    request.send();
  } catch {
    return undefined;
  }
  return request.status === 200 ? new Uint8Array(request.response) : undefined;
}

export const nowInMilliseconds = (): number => performance.timeOrigin + performance.now();

export const sendLine = (line: string): void => postMessage(line);

export const reportProgress = (): void => postMessage({ kind: "progress" } satisfies ReviewEvent);
