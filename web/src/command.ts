// What `web/run` loads into the browser: one run of the command line.

import { Engine, remote } from "./engine/engine";
import { FixedHome } from "./engine/fixed-home";
import type { Output } from "./engine/protocol";

export interface Invocation {
  words: string[];
  /** Each is served under `home/`. A folder has no size. */
  files: [path: string, size: number | null][];
}

/** `tools/invoke.ts` gives the page these. */
declare function relay(isError: boolean, text: string): Promise<void>;
declare function keep(path: string, base64: string | null): Promise<void>;

export async function run({ words, files }: Invocation): Promise<number> {
  const site = import.meta.url;
  const home = new FixedHome(
    files.map(([path, size]) =>
      size === null ? { path, content: { kind: "folder" } } : remote(site, "home", path, size),
    ),
  );
  const printing: Promise<void>[] = [];
  const show = (output: Output) => {
    if (output.kind === "text") printing.push(relay(output.role !== "printed", output.text));
  };
  const status = await new Engine(site, home).perform({ kind: "command", words }, { show });
  await Promise.all(printing);
  for (const { path, content } of home.written) {
    if (content) await keep(path, content.kind === "file" ? await base64(content.blob) : null);
  }
  return status;
}

function base64(blob: Blob): Promise<string> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.readAsDataURL(blob);
  });
}
