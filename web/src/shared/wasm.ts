// Loading the engine's WebAssembly.

/** The file is stored deflated, because a plain web host may not compress it. */
export async function loadModule(): Promise<WebAssembly.Module> {
  const { ok, body } = await fetch("engine.wasm.z");
  if (!ok || !body) throw new Error("cannot load the engine");
  const inflated = new Response(body.pipeThrough(new DecompressionStream("deflate")));
  return WebAssembly.compile(await inflated.arrayBuffer());
}
