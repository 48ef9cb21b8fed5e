// `web/run`. The script's folder is R's home, and gets the files that the script writes.

import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import { launch } from "./chromium";
import { invoke } from "./invoke";
import { DIST } from "./server";

function refuse(reason: string): never {
  console.error(reason);
  process.exit(2);
}

const [script, ...rest] = process.argv.slice(2);
if (!script) refuse("usage: web/run SCRIPT.R [ARGS]");
if (!existsSync(script)) refuse(`Error: cannot open file '${script}'`);
if (!existsSync(DIST)) refuse("the page is not built; run web/build first");

const browser = await launch();
try {
  process.exitCode = await invoke(browser, dirname(script), [basename(script), ...rest]);
} finally {
  await browser.close();
}
