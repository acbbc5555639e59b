// Loading the WebAssembly, and passing text in and out of it.

/**
 * @typedef {object} Host what a worker does for a search; the page needs none of it
 * @property {(line: string) => void} [send]
 * @property {() => number} [signal] 1 for `stop`, 2 for `ponder-hit`
 * @property {() => void} [advance]
 *
 * @typedef {object} Bridge
 * @property {(line: string) => void} obey
 * @property {(asked: object, file?: Uint8Array) => ReturnType<typeof JSON.parse>} request throws the library's message
 */

/** A plain web host may not compress, so the files come deflated. */
async function loadModule() {
  const { ok, body } = await fetch("engine.wasm.z");
  if (!ok || !body) throw new Error("cannot load the engine");
  const unpacked = new Response(body.pipeThrough(new DecompressionStream("deflate")));
  return WebAssembly.compile(await unpacked.arrayBuffer());
}

/**
 * Waits for the answer, as only a worker may.
 * @param {string} address
 */
function fetchNow(address) {
  const request = new XMLHttpRequest();
  request.open("GET", address, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return undefined;
  }
  return request.status === 200 ? new Uint8Array(request.response) : undefined;
}

/**
 * @param {WebAssembly.Module} module
 * @param {Host} host
 * @returns {Promise<Bridge>}
 */
async function connect(module, { send = () => {}, signal = () => 0, advance = () => {} } = {}) {
  let receive = send;
  /** @type {(start: number, length: number) => Uint8Array} */
  const range = (start, length) => new Uint8Array(wasm.memory.buffer, start >>> 0, length);
  /** @type {(start: number, length: number) => string} */
  const read = (start, length) => new TextDecoder().decode(range(start, length));
  /** @param {...(string | Uint8Array)} parts */
  const write = (...parts) => {
    const all = parts.map((part) => (typeof part === "string" ? new TextEncoder().encode(part) : part));
    let place = wasm.input(all.reduce((sum, part) => sum + part.length, 0));
    for (const part of all) {
      range(place, part.length).set(part);
      place += part.length;
    }
  };
  /** @type {Record<string, (start: number, length: number) => unknown>} */
  const host = {
    now: () => performance.timeOrigin + performance.now(),
    signal,
    advance,
    send: (start, length) => receive(read(start, length)),
    fetch: (start, length) => write(fetchNow(`${read(start, length)}.z`) ?? ""),
  };
  const { exports } = await WebAssembly.instantiate(module, { host });
  const wasm = /** @type {{memory: WebAssembly.Memory} & Record<string, (length?: number) => number>} */ (exports);
  return {
    obey(line) {
      receive = send;
      write(line);
      wasm.obey();
    },
    request(asked, file = new Uint8Array()) {
      let text = "";
      receive = (line) => {
        text = line;
      };
      write(`${JSON.stringify(asked)}\n`, file);
      wasm.request();
      const answer = JSON.parse(text);
      if (answer?.error) throw new Error(answer.error);
      return answer;
    },
  };
}
