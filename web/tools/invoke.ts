import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Browser } from "playwright-core";
import { listing } from "./listing";
import { DIST, serve } from "./server";

const DEPTH = 3;

/** Runs betahat's command line in a browser, with `home` for its folder, and gives the status. */
export async function invoke(browser: Browser, home: string, words: string[]): Promise<number> {
  const invocation = { words, files: [...listing(home, DEPTH)] };
  const [server, page] = await Promise.all([serve(DIST, { home }), browser.newPage()]);
  try {
    await page.exposeFunction("relay", (isError: boolean, text: string) => {
      (isError ? process.stderr : process.stdout).write(text);
    });
    await page.exposeFunction("keep", (path: string, base64: string | null) => {
      mkdirSync(join(home, base64 === null ? path : dirname(path)), { recursive: true });
      if (base64 !== null) writeFileSync(join(home, path), base64, "base64");
    });
    // Any small file of the site will do to give the page its origin.
    await page.goto(`${server.address}page.css`);
    return await page.evaluate<number>(
      `import("./command.js").then(({ run }) => run(${JSON.stringify(invocation)}))`,
    );
  } finally {
    server.close();
  }
}
