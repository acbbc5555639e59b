// The page's side of the Hub protocol.

/** @typedef {Record<string, string>} Fields */

class Thinker {
  /** @type {{info: (fields: Fields) => void, done: (fields: Fields) => void}[]} one for each `go` */
  #searches = [];
  #worker = new Worker("damengine.js");

  /**
   * @param {WebAssembly.Module} module
   * @param {(message: string) => void} complain
   * @param {(message: string) => void} notify
   */
  constructor(module, complain, notify) {
    this.#worker.postMessage({ module });
    this.#worker.onerror = () => complain("cannot start the engine");
    this.#worker.onmessage = ({ data }) => {
      const pairs = [...data.matchAll(/([\w-]+)=(?:"([^"]*)"|(\S*))/g)];
      const fields = Object.fromEntries(pairs.map(([, key, quoted, bare]) => [key, quoted ?? bare]));
      if (data.startsWith("error")) complain(fields.message);
      else if (fields.message) notify(fields.message.split(";")[0]);
      else if (data.startsWith("info")) this.#searches[0]?.info(fields);
      if (data.startsWith("done")) this.#searches.shift()?.done(fields);
    };
  }

  /** Stops every search, and hears no more of them. */
  forget() {
    if (this.#searches.length > 0) this.#worker.postMessage("stop");
    this.#searches.fill({ info() {}, done() {} });
  }

  /**
   * Also loads what the game needs.
   * @param {string} variant with its house rules
   * @param {Record<string, string | number | boolean>} parameters
   */
  prepare(variant, parameters) {
    const [name, ...rules] = variant.split(" ");
    // House rules last as long as their game does, so another game comes in between.
    const games = this.variant === variant ? [] : [name === "bt" ? "normal" : "bt", name];
    const pairs = [...games.map((game) => `variant=${game}`), ...rules, ...Object.entries(parameters).map((pair) => pair.join("="))];
    this.#worker.postMessage([...pairs.map((pair) => `set-param name=${pair.replace("=", " value=")}`), "init"].join("\n"));
    this.variant = variant;
  }

  /**
   * @param {{fen: string, moves: string}} position
   * @param {string} how the arguments of `go`
   * @param {{info?: (fields: Fields) => void, done?: (fields: Fields) => void}} listeners
   */
  go({ fen, moves }, how, { info = () => {}, done = () => {} }) {
    this.#searches.push({ info, done });
    this.#worker.postMessage(`pos fen="${fen}" moves="${moves}"\ngo ${how}`);
  }
}

/**
 * Reviews a game in a worker of its own, which is the only way to stop it.
 * @param {WebAssembly.Module} module
 * @param {{asked: object, file: Uint8Array}} review
 * @param {{advance: () => void, done: (whole: Review) => void, complain: (message: string) => void}} listeners
 */
function startReview(module, review, { advance, done, complain }) {
  const worker = new Worker("damengine.js");
  worker.postMessage({ module, review });
  worker.onmessage = ({ data }) => {
    if (data.advance) return advance();
    worker.terminate();
    return data.review ? done(data.review) : complain(data.replace(/^error message="|"$/g, ""));
  };
  return worker;
}
