import assert from "node:assert/strict";
import { test } from "node:test";
import { newProfile, Student, site } from "./student";

test("the weighing example is ready to run, and only the site is asked for anything", async () => {
  const profile = await newProfile();
  const asked: string[] = [];
  profile.on("request", (request) => asked.push(request.url()));
  const student = await Student.arrive(profile);
  await student.click("Run all");
  await student.wait();
  assert.match(await student.output(), /By the formula:.*perpendicular to every column/s);
  const isForeign = (url: string) => url.startsWith("http") && !url.startsWith(site.address);
  assert.deepEqual(asked.filter(isForeign), []);
});

test("Ctrl+Enter runs one whole statement and moves on, past a mistake too", async () => {
  const student = await Student.arrive();
  await student.write("# a sum\nx <- sum(1,\n  2)\n\nx x\nif (x > 0)\n  x + 1; 'both'\nstop('no')");
  await student.page.keyboard.press("Control+Home");
  for (let presses = 0; presses < 3; presses++) await student.page.keyboard.press("Control+Enter");
  await student.wait();
  assert.match(await student.output(), /unexpected symbol.*weighing.R:5.*\] 4\n\[1\] "both"\n$/s);
});

test("accents sort, and tall products sum, as they do in the terminal", async () => {
  const student = await Student.arrive();
  const sorted = await student.enter(
    'cat(sort(c("zoo", "Été", "ete", "été", "Eve", "ä b", "ab")))',
  );
  assert.equal(sorted, "ä b ab ete été Été Eve zoo");
  const code = `X <- matrix(1:7007 %% 13, 1001)
    all(crossprod(X) == outer(1:7, 1:7, Vectorize(function(i, j) sum(X[, i] * X[, j]))))`;
  assert.equal(await student.enter(code), "[1] TRUE\n");
});

test("a selection runs alone", async () => {
  const student = await Student.arrive();
  await student.write("1 + 2 * 3");
  for (const _ of "2 * 3") await student.page.keyboard.press("Shift+ArrowLeft");
  await student.click("Run line");
  await student.wait();
  assert.equal(await student.output(), "[1] 6\n");
});

test("the console continues, completes and remembers", async () => {
  const student = await Student.arrive();
  const { keyboard } = student.page;
  assert.equal(await student.enter("heights <- c(1,"), "");
  await student.start("2)");
  await student.wait();
  await keyboard.type("heig");
  await keyboard.press("Tab");
  await student.sees("[role=option][aria-selected]", "heights");
  await keyboard.press("Tab");
  await keyboard.press("Enter");
  await student.wait();
  assert.equal(await student.output(), "[1] 1 2\n");
  await student.reload();
  await student.page.getByLabel("Console").press("ArrowUp");
  await student.sees("#prompt", "heights");
});

test("readline asks at the console", async () => {
  const student = await Student.arrive();
  await student.start("toupper(readline('Name: '))");
  await student.isAsked("Name:");
  await student.start("ada");
  await student.wait();
  assert.match(await student.output(), /"ADA"/);
});

test("Stop ends long work and keeps the variables", async () => {
  const student = await Student.arrive();
  for (const work of ["repeat {}", "Sys.sleep(1e4)", "repeat cat('more\\n')", "readline()"]) {
    await student.click("Clear");
    await student.start(`kept <- 42; message('begun'); ${work}`);
    await student.sees("#transcript > :not(.code)", work.includes("more") ? "more" : "begun");
    await student.page.keyboard.press("Escape");
    await student.wait();
    assert.equal(await student.enter("kept; rm(kept)"), "[1] 42\n");
  }
});

test("deep recursion and a full memory are R errors", async () => {
  const student = await Student.arrive();
  await student.enter("f <- function(n) if (n == 0) 0 else 1 + f(n - 1)");
  assert.equal(await student.enter("f(4000)"), "[1] 4000\n");
  assert.match(await student.enter("tryCatch(f(-1), error = conditionMessage)"), /too deeply/);
  assert.match(await student.enter("g <- function() sapply(1, \\(i) g()); g()"), /too deeply/);
  assert.match(await student.enter("numeric(1e9)"), /cannot allocate/);
  assert.match(
    await student.enter("a <- list(); repeat a <- list(a, numeric(1e6))"),
    /allocate|memory/,
  );
  assert.equal(await student.enter("rm(a); f(3)"), "[1] 3\n");
});

test("a browser with one stack keeps the variables when that runs out", async () => {
  const profile = await newProfile();
  await profile.addInitScript(`
    const older = "delete WebAssembly.promising; delete WebAssembly.Suspending;";
    Blob = class extends Blob {
      constructor(parts, options) {
        super(options?.type === "text/javascript" ? [older, ...parts] : parts, options);
      }
    };`);
  const student = await Student.arrive(profile);
  await student.enter("f <- function(n) if (n == 0) 0 else 1 + f(n - 1)");
  assert.match(await student.enter("f(4000)"), /too deeply/);
  await student.enter("a <- 1; for (i in 1:1e5) a <- list(a)");
  assert.match(await student.enter("unlist(a)"), /too deeply/);
  assert.equal(await student.enter("f(20)"), "[1] 20\n");
});

test("q() starts a new session", async () => {
  const student = await Student.arrive();
  assert.match(await student.enter("x <- 1; q()"), /started again/);
  assert.equal(await student.enter("exists('x')"), "[1] FALSE\n");
});
