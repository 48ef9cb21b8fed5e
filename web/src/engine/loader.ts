// The thread that downloads and unpacks the program, while the page lays itself out.

/** The program is stored compressed, since a plain host may neither compress it nor know its type. */
async function compiled(address: string): Promise<WebAssembly.Module | null> {
  const response = await fetch(address);
  if (!response.ok || !response.body) return null;
  const bytes = response.body.pipeThrough(new DecompressionStream("gzip"));
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(bytes, { headers }));
}

addEventListener("message", async ({ data: address }: MessageEvent<string>) => {
  postMessage(await compiled(address).catch(() => null));
});
