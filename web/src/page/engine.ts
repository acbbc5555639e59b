// The page's side of the worker: searches through the Hub protocol, and annotation.

import type { HubPosition, SavedGame } from "#bindings";
import type { AnnotationEvent, Handover } from "../shared/messages.ts";

const WORKER = "damengine.js";

/** The `name=value` pairs of a Hub line. */
export type Fields = Record<string, string>;

interface SearchListener {
  info?: (fields: Fields) => void;
  done?: (fields: Fields) => void;
}

function fieldsOf(line: string): Fields {
  const pairs = [...line.matchAll(/([\w-]+)=(?:"([^"]*)"|(\S*))/g)];
  return Object.fromEntries(pairs.map(([, name, quoted, bare]) => [name, quoted ?? bare]));
}

export class Engine {
  /** One for each `go` that has not been answered by `done`. */
  #searches: SearchListener[] = [];
  #worker = new Worker(WORKER);
  #variant: string | undefined;

  constructor(module: WebAssembly.Module, onError: (message: string) => void, onNotice: (message: string) => void) {
    this.#worker.postMessage({ module } satisfies Handover);
    this.#worker.onerror = () => onError("cannot start the engine");
    this.#worker.onmessage = ({ data: line }: MessageEvent<string>) => {
      const fields = fieldsOf(line);
      if (line.startsWith("error")) onError(fields.message);
      else if (fields.message) onNotice(fields.message.split(";")[0]);
      else if (line.startsWith("info")) this.#searches[0]?.info?.(fields);
      if (line.startsWith("done")) this.#searches.shift()?.done?.(fields);
    };
  }

  /** Stops every search, and ignores what they still send. */
  cancel(): void {
    if (this.#searches.length > 0) this.#worker.postMessage("stop");
    this.#searches.fill({});
  }

  /** Sets the variant, which may be followed by house rules, and has its net and book loaded. */
  prepare(variant: string, parameters: Record<string, string | number | boolean>): void {
    const [name, ...houseRules] = variant.split(" ");
    // The engine drops its house rules only when the variant changes, so pass through another one.
    const variants = this.#variant === variant ? [] : [name === "bt" ? "normal" : "bt", name];
    const pairs = [
      ...variants.map((each) => `variant=${each}`),
      ...houseRules,
      ...Object.entries(parameters).map((pair) => pair.join("=")),
    ];
    const lines = pairs.map((pair) => `set-param name=${pair.replace("=", " value=")}`);
    this.#worker.postMessage([...lines, "init"].join("\n"));
    this.#variant = variant;
  }

  /** Searches the position that `moves` lead to from `fen`. `how` holds the arguments of `go`. */
  go({ fen, moves }: HubPosition, how: string, listener: SearchListener): void {
    this.#searches.push(listener);
    this.#worker.postMessage(`pos fen="${fen}" moves="${moves.join(" ")}"\ngo ${how}`);
  }
}

interface AnnotationListener {
  progress: () => void;
  done: (game: SavedGame) => void;
  error: (message: string) => void;
}

/** Annotates a game in a worker of its own, because ending that worker is the only way to stop it. */
export function startAnnotation(module: WebAssembly.Module, pdn: string, listener: AnnotationListener): Worker {
  const worker = new Worker(WORKER);
  worker.postMessage({ module, annotate: pdn } satisfies Handover);
  worker.onmessage = ({ data }: MessageEvent<AnnotationEvent | string>) => {
    if (typeof data === "string") listener.error(fieldsOf(data).message);
    else if (data.kind === "done") listener.done(data.game);
    else listener.progress();
  };
  return worker;
}
