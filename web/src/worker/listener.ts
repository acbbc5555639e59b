// The worker that a site talks to. It stays free to answer `ping` and to interrupt a search.

import type { Handover } from "../shared/messages.ts";
import type { Signals } from "./host.ts";
import type { Job } from "./searcher.ts";

const newSignal = () => URL.createObjectURL(new Blob(["go on"]));

function raise(signal: string | undefined): void {
  if (signal) URL.revokeObjectURL(signal);
}

export function listen(searcher: Worker): void {
  /** The signals of each line that the searcher has not finished. */
  const pending: Signals[] = [];

  const take = (line: string) => {
    const command = line
      .replace(/(^|\s)#.*/, "")
      .trim()
      .toLowerCase();
    if (command === "ping") postMessage("pong");
    else if (command === "stop") for (const { stop } of pending) raise(stop);
    else if (command === "ponder-hit") raise(pending.findLast(({ stop }) => stop)?.["ponder-hit"]);
    else if (command === "quit") close();
    else {
      const signals: Signals = {};
      if (/^(go|perft)\b/.test(command)) signals.stop = newSignal();
      if (signals.stop && command.includes("ponder")) signals["ponder-hit"] = newSignal();
      pending.push(signals);
      searcher.postMessage({ line, signals } satisfies Job);
    }
  };

  searcher.onmessage = ({ data }) => {
    // The searcher posts `null` when it has finished a line.
    if (data === null) Object.values(pending.shift() ?? {}).forEach(raise);
    else postMessage(data);
  };
  searcher.onerror = ({ message }) => postMessage(`error message="${message}"`);
  self.onmessage = ({ data }: MessageEvent<string | Handover>) => {
    if (typeof data === "string") data.split("\n").forEach(take);
    else searcher.postMessage(data satisfies Job);
  };
}
