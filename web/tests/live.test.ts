import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { invoke } from "../tools/invoke";
import { browser, folderOf, newProfile, site } from "./student";

const NOTES = `# Heights

~~~{r, include = FALSE}
d <- read.csv("data/heights.csv")
~~~

~~~{r}
total <- sum(d$height)
~~~

~~~{r}
total + 1
~~~
`.replaceAll("~", "`");

test("a chunk of live notes is edited and run again, with what came before it", async () => {
  const folder = folderOf({ "notes.Rmd": NOTES, "data/heights.csv": "height\n100\n200\n" });
  assert.equal(await invoke(browser, folder, ["render", "notes.Rmd", "--live", site.address]), 0);
  const page = await (await newProfile()).newPage();
  await page.goto(pathToFileURL(join(folder, "notes.html")).href);
  const chunks = page.locator(".live-chunk:not([data-fixed])");
  const [first, last] = [chunks.first(), chunks.last()];
  await last.getByText("[1] 301").waitFor();

  const rerun = async (chunk: typeof last, code: string) => {
    await chunk.getByRole("button", { name: "Edit and run" }).click();
    await chunk.and(page.locator("[aria-busy=false]")).waitFor();
    await page.keyboard.press("Control+a");
    await page.keyboard.insertText(code);
    await page.keyboard.press("Control+Enter");
    await chunk.and(page.locator("[aria-busy=false]")).waitFor();
  };
  await rerun(last, "Sys.sleep(0.2); total * 2; plot(d$height)");
  assert.equal(await last.locator(".printed").textContent(), "[1] 600\n");
  assert.equal(await last.getByRole("img").count(), 1);

  await rerun(first, "total <- 4");
  await last.getByRole("button", { name: "Run" }).click();
  await last.getByText("[1] 8").waitFor();
  await last.getByRole("button", { name: "Reset" }).click();
  await last.getByText("[1] 301").waitFor();
});
