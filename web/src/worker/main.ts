// `damengine.js`: a worker that takes and posts Hub lines.
//
// A search cannot take messages, and shared memory would need special headers. So this worker only
// listens, and a second copy of it searches. Each search gets the address of a blob, which it fetches
// now and then. Revoking the address tells it to stop.

// A fetch holds the search up for some milliseconds, and `stop` may take a hundred.
const POLL_MILLISECONDS = 70;
const SEARCHER = "damengine searcher";

/**
 * @typedef {object} Job
 * @property {WebAssembly.Module} [module]
 * @property {string} [line]
 * @property {string[]} [signals] the addresses for `stop` and `ponder-hit`
 * @property {{asked: object, file: Uint8Array}} [review]
 */

function listen() {
  const searcher = new Worker(location.href, { name: SEARCHER });
  /** @type {string[][]} those of each line that has not been carried out */
  const waiting = [];
  /** @param {string} line */
  const take = (line) => {
    const command = line.replace(/(^|\s)#.*/, "").trim().toLowerCase();
    if (command === "ping") return postMessage("pong");
    if (command === "stop") return waiting.forEach(([stop]) => void URL.revokeObjectURL(stop));
    if (command === "ponder-hit") return URL.revokeObjectURL(waiting.findLast((own) => own.length)?.[1] ?? "");
    if (command === "quit") return close();
    const count = /^(go|perft)\b/.test(command) ? 1 + Number(command.includes("ponder")) : 0;
    const signals = Array.from({ length: count }, () => URL.createObjectURL(new Blob(["go on"])));
    waiting.push(signals);
    searcher.postMessage({ line, signals });
  };
  searcher.onmessage = ({ data }) => {
    if (data === null) waiting.shift()?.forEach(URL.revokeObjectURL);
    else postMessage(data);
  };
  searcher.onerror = ({ message }) => postMessage(`error message="${message}"`);
  // Our own page hands over the module that it has, and asks for reviews.
  self.onmessage = ({ data }) => (typeof data === "string" ? data.split("\n").forEach(take) : searcher.postMessage(data));
}

function search() {
  /** @type {(string | undefined)[]} */
  let signals = [];
  let lastPoll = 0;
  const signal = () => {
    if (performance.now() < lastPoll + POLL_MILLISECONDS) return 0;
    const place = signals.findIndex((address) => address && !fetchNow(address));
    signals[place] = undefined;
    lastPoll = performance.now();
    return place + 1;
  };
  /** @type {Host} */
  const host = { send: (line) => postMessage(line), signal, advance: () => postMessage({ advance: 1 }) };
  /** @type {Bridge | undefined} */
  let engine;

  /** @param {Job} job */
  const work = async ({ module, line, review, signals: own = [] }) => {
    try {
      engine ??= await connect(module ?? (await loadModule()), host);
      [signals, lastPoll] = [own, performance.now()];
      if (line !== undefined) engine.obey(line);
      if (review) postMessage({ review: engine.request(review.asked, review.file) });
    } catch (error) {
      postMessage(`error message="${String(error).replaceAll('"', "'")}"`);
      if (/^\s*go\b/i.test(line ?? "")) postMessage("done");
    }
    if (line !== undefined) postMessage(null);
  };
  let queue = Promise.resolve();
  self.onmessage = ({ data }) => {
    queue = queue.then(() => work(data));
  };
}

if (self.name === SEARCHER) search();
else listen();
