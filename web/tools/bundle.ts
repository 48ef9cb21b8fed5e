// Makes the site from the compiled program: `bundle.ts PROGRAM.wasm SITE [LIBRARY]`.

import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { type BuildOptions, buildSync } from "esbuild";
import { listing } from "./listing";

const source = (path: string) => fileURLToPath(new URL(`../src/${path}`, import.meta.url));
const common: BuildOptions = { bundle: true, minify: true, loader: { ".R": "text" } };

function bundledText(path: string): string {
  const { outputFiles } = buildSync({ ...common, entryPoints: [source(path)], write: false });
  return outputFiles.map(({ text }) => text).join("");
}

const [program, site, library] = process.argv.slice(2);
if (!program || !site) throw new Error("usage: bundle.ts PROGRAM.wasm SITE [LIBRARY]");
const bundled = library ? [...listing(library)].filter(([, size]) => size !== null) : [];
const compressed = gzipSync(readFileSync(program), { level: 9 });
// A browser must not pair new scripts with the old program in its cache.
const version = createHash("sha256").update(compressed).digest("hex").slice(0, 12);

rmSync(site, { recursive: true, force: true });
mkdirSync(site, { recursive: true });
writeFileSync(join(site, "betahat.bin"), compressed);
for (const name of ["index.html", "icon.svg"]) cpSync(source(`page/${name}`), join(site, name));
if (library) cpSync(library, join(site, "library"), { recursive: true, dereference: true });
buildSync({
  ...common,
  format: "esm",
  outdir: site,
  entryPoints: [
    { in: source("page/main.ts"), out: "page" },
    { in: source("page/page.css"), out: "page" },
    { in: source("live/main.ts"), out: "live" },
    { in: source("command.ts"), out: "command" },
  ],
  define: {
    PROGRAM_ADDRESS: JSON.stringify(`betahat.bin?${version}`),
    WORKER_SOURCE: JSON.stringify(bundledText("engine/worker.ts")),
    LOADER_SOURCE: JSON.stringify(bundledText("engine/loader.ts")),
    LIVE_STYLE: JSON.stringify(bundledText("live/live.css")),
    BUNDLED_FILES: JSON.stringify(bundled),
  },
});
console.log(`Wrote ${site}, with a program of ${(compressed.length / 1e6).toFixed(2)} MB`);
