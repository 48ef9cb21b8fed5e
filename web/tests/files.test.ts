import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { serve } from "../tools/server";
import { folderOf, newProfile, OPEN, Student, site } from "./student";

test("a picked table is offered to R, and what R writes can be downloaded", async () => {
  const student = await Student.arrive();
  await student.addFile("marks.csv", "name,mark\nÅsa,7\n");
  await student.sees("#prompt", 'marks <- read.csv("marks.csv")');
  await student.page.keyboard.press("Enter");
  await student.enter("dir.create('out'); cat(marks$name, file = 'out/names.txt')");
  await student.click("Files", "tab");
  assert.equal((await student.download("Download out/names.txt")).toString(), "Åsa");
});

test("a dropped script opens", async () => {
  const student = await Student.arrive();
  const dataTransfer = await student.page.evaluateHandle(() => {
    const dropped = new DataTransfer();
    dropped.items.add(new File(["# from the desktop"], "homework.R"));
    return dropped;
  });
  await student.page.getByLabel("Script").dispatchEvent("drop", { dataTransfer });
  await student.sees("#editor", "# from the desktop");
  assert.equal(await student.page.getByLabel("Open file").inputValue(), "homework.R");
});

test("scripts and files survive a reload, and deleted ones stay away", async () => {
  const student = await Student.arrive();
  await student.write("# my own");
  await student.enter("saveRDS(1:3, 'a.rds'); writeLines('b', 'b.txt'); writeLines('c', 'c.txt')");
  await student.enter("unlink('b.txt'); file.rename('c.txt', 'd.txt')");
  await student.reload();
  await student.sees("#editor", "# my own");
  const printed = await student.enter("cat(readRDS('a.rds'), list.files())");
  assert.equal(printed, "1 2 3 a.rds d.txt weighing.R");
});

test("the home folder is guarded, and a file that is open to append keeps its end", async () => {
  const student = await Student.arrive();
  await student.enter("unlink('~', recursive = TRUE)");
  await student.enter(
    "log <- file('log', 'a'); cat('a\\n', file = 'log'); cat('b\\n', file = log)",
  );
  const printed = await student.enter(
    "close(log); cat(readLines('log'), file.exists('weighing.R'))",
  );
  assert.equal(printed, "a b TRUE");
});

test("two tabs that write one file at once keep both versions", async () => {
  const profile = await newProfile();
  const [first, second] = [await Student.arrive(profile), await Student.arrive(profile)];
  await first.start("writeLines('# first', 'weighing.R'); readline('Go on? ')");
  await first.isAsked("Go on?");
  await second.write("# second");
  await first.sees("#editor", "# second");
  await first.start("yes");
  await second.page.locator("option", { hasText: "weighing-2.R" }).waitFor({ state: "attached" });
  const printed = await second.enter(
    "cat(sapply(c('weighing.R', 'weighing-2.R'), readLines, warn = FALSE))",
  );
  assert.equal(printed, "# second # first");
});

test("a link's script replaces nothing, and waits to be run", async () => {
  const fields = new URLSearchParams({ name: "weighing.R", code: "linked <- 'é & 1'" });
  const student = await Student.arrive(undefined, `${site.address}#${fields}`);
  await student.sees("#editor", "linked <- 'é & 1'");
  const printed = await student.enter(
    "cat(exists('linked'), sort(list.files(), method = 'radix'))",
  );
  assert.equal(printed, "FALSE weighing-2.R weighing.R");
});

test("notes are rendered, with their data", async () => {
  const student = await Student.arrive();
  await student.enter("write.csv(cars, 'cars.csv')");
  await student.addFile("größe.Rmd", "# Cars\n\n```{r}\nsum(read.csv('cars.csv')$dist)\n```\n");
  await student.click("Render");
  await student.page.frameLocator("#rendered").getByText("[1] 2149").waitFor();
});

test("Run all in notes leaves out the chunks that are turned off", async () => {
  const student = await Student.arrive();
  await student.addFile(
    "a.Rmd",
    "```{r}\nx <- 1\n```\nProse.\n\n```{r, eval = FALSE}\nx <- 2\n```\n",
  );
  await student.sees("#editor", "Prose.");
  await student.click("Run all");
  await student.wait();
  assert.equal(await student.enter("x"), "[1] 1\n");
});

test("an address is read where its server allows it", async (t) => {
  const folder = folderOf({ "a.csv": "x\n5\n" });
  const [open, closed] = [await serve(folder, {}, OPEN), await serve(folder)];
  t.after(() => [open.close(), closed.close()]);
  const student = await Student.arrive();
  assert.equal(await student.enter(`read.csv("${open.address}a.csv")$x`), "[1] 5\n");
  assert.match(await student.enter(`read.csv("${open.address}b.csv")`), /404/);
  assert.match(await student.enter(`read.csv("${closed.address}a.csv")`), /drop it on this page/);
});

test("web/run runs a script with the files beside it", () => {
  const folder = folderOf({
    "a.R": "x <- scan('data/x.txt'); print(x); cat(sum(x), file = 'sum.txt'); q(status = 3)",
    "data/x.txt": "1 2",
  });
  const run = fileURLToPath(new URL("../run", import.meta.url));
  assert.throws(
    () => execFileSync(run, [join(folder, "a.R")], { encoding: "utf8", stdio: "pipe" }),
    {
      status: 3,
      stdout: "[1] 1 2\n",
    },
  );
  assert.equal(readFileSync(join(folder, "sum.txt"), "utf8"), "3");
});
