// The page's side of the worker: searches through the Hub protocol, and reviews.

import { signal } from "@preact/signals";
import { type HubPosition, hasBook, type SavedGame } from "#bindings";
import type { Handover, ReviewEvent } from "../../worker/messages.ts";

const WORKER = "damengine.js";
/** The only level that uses endgame tables. */
export const FULL_LEVEL = 10;

/** The `name=value` pairs of a Hub line. */
export type Fields = Record<string, string>;

export interface Request {
  /** The variant's name, followed by any house rules. */
  variant: string;
  position: HubPosition;
  /** The arguments of `go`. */
  go: string;
  level?: number;
  lines?: number;
  onInfo?: (info: Fields) => void;
  /** Gets the move, and the last `info` of each line, the best first. */
  onDone?: (move: string, lines: Fields[]) => void;
}

/** Why the engine cannot search. Nothing is asked of it until this is cleared. */
export const engineTrouble = signal<string | undefined>(undefined);
/** Whether it is still fetching a net or solving its tables. */
export const isPreparing = signal(false);

let module: WebAssembly.Module;
let worker: Worker | undefined;
let prepared: { variant: string; hasTables: boolean } | undefined;
let unready = 0;
/** One for each `go` that has not been answered by `done`. A cancelled one has no request. */
let searches: { request?: Request; lines: Fields[] }[] = [];

export function handOver(compiled: WebAssembly.Module): void {
  module = compiled;
}

export function retryEngine(): void {
  engineTrouble.value = undefined;
}

function fieldsOf(line: string): Fields {
  const pairs = [...line.matchAll(/([\w-]+)=(?:"([^"]*)"|(\S*))/g)];
  return Object.fromEntries(pairs.map(([, name, quoted, bare]) => [name, quoted ?? bare]));
}

function fail(cause: string): void {
  worker?.terminate();
  [worker, prepared, unready, searches] = [undefined, undefined, 0, []];
  [engineTrouble.value, isPreparing.value] = [cause, false];
}

function hear(line: string): void {
  const [fields, search] = [fieldsOf(line), searches[0]];
  if (line.startsWith("error")) {
    fail(fields.message);
  } else if (line === "ready" || line.startsWith("eval")) {
    unready -= 1;
    isPreparing.value = unready > 0;
  } else if (line.startsWith("done")) {
    searches.shift()?.request?.onDone?.(fields.move, search.lines);
  } else if (fields.pv && search) {
    search.lines[Number(fields["multi-pv"] ?? 1) - 1] = fields;
    search.request?.onInfo?.(fields);
  }
}

function send(lines: string[]): void {
  if (!worker) {
    worker = new Worker(WORKER);
    worker.postMessage({ module } satisfies Handover);
    worker.onmessage = ({ data }) => hear(data);
    worker.onerror = () => fail(`cannot load ${WORKER}`);
  }
  worker.postMessage(lines.join("\n"));
}

const setting = (pair: string) => `set-param name=${pair.replace("=", " value=")}`;

/** Sends a command that answers when the engine has done some slow work. */
function waitFor(command: "eval" | "init"): void {
  send([command]);
  [unready, isPreparing.value] = [unready + 1, true];
}

/** Has the net and the book of a variant fetched. */
export function prepare(variant: string): void {
  if (prepared?.variant === variant) return;
  const [name, ...houseRules] = variant.split(" ");
  // The engine drops its house rules only when the variant changes, so pass through another one.
  const variants = [name === "bt" ? "normal" : "bt", name].map((each) => `variant=${each}`);
  send([...variants, ...houseRules, `book=${hasBook(variant)}`, "variety=true", "wdl=true"].map(setting));
  waitFor("eval");
  prepared = { variant, hasTables: false };
}

/** Solving the tables takes seconds. Analysis does it when it needs them, but a timed move does not. */
export function prepareTables(): void {
  if (!prepared || prepared.hasTables) return;
  prepared.hasTables = true;
  waitFor("init");
}

/** Starts a search, and returns the function that cancels it. */
export function search(request: Request): () => void {
  const { variant, position, go, level = FULL_LEVEL, lines = 1 } = request;
  prepare(variant);
  const pos = `pos fen="${position.fen}" moves="${position.moves.join(" ")}"`;
  send([setting(`skill=${level}`), setting(`multi-pv=${lines}`), pos, `go ${go}`]);
  const started: (typeof searches)[number] = { request, lines: [] };
  searches.push(started);
  return () => {
    started.request = undefined;
    if (searches.includes(started)) send(["stop"]);
  };
}

/** The share of the game's point that an `info` line gives the side to move. */
export function pointsOf({ wdl }: Fields): number {
  const [win, draw] = wdl.split(" ").map(Number);
  return (win + draw / 2) / 1000;
}

interface ReviewListener {
  onProgress: () => void;
  onDone: (game: SavedGame) => void;
  onError: (cause: string) => void;
}

/** Reviews a game in a worker of its own, because ending that worker is the only way to stop it. */
export function reviewInWorker(pdn: string, { onProgress, onDone, onError }: ReviewListener): () => void {
  const reviewer = new Worker(WORKER);
  reviewer.postMessage({ module, review: pdn } satisfies Handover);
  reviewer.onerror = () => onError(`cannot load ${WORKER}`);
  reviewer.onmessage = ({ data }: MessageEvent<ReviewEvent | string>) => {
    if (typeof data === "string") onError(fieldsOf(data).message);
    else if (data.kind === "done") onDone(data.game);
    else onProgress();
  };
  return () => reviewer.terminate();
}

export const troubleText = (cause: string): string =>
  cause.startsWith("cannot load")
    ? "The engine could not be downloaded. Check your connection."
    : `The engine has stopped: ${cause}.`;
