// Loading the engine's WebAssembly and its other files.

/** The files are stored deflated, because a plain web host may not compress them. */
export async function download(name: string): Promise<ArrayBuffer> {
  try {
    const { ok, body } = await fetch(`${name}.z`);
    if (ok && body) return await new Response(body.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
  } catch {
    // The browser's words for a broken connection or a damaged file would not name the file.
  }
  throw new Error(`cannot load ${name}`);
}

export const loadModule = async (): Promise<WebAssembly.Module> => WebAssembly.compile(await download("engine.wasm"));
