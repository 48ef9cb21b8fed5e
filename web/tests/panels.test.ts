import assert from "node:assert/strict";
import { test } from "node:test";
import { newProfile, Student } from "./student";

test("plots can be drawn on, paged and saved", async () => {
  const student = await Student.arrive();
  await student.enter("plot(cars)");
  await student.enter("abline(h = 50)");
  await student.sees("#plot-count", "1 of 1");
  await student.enter("hist(cars$dist)");
  await student.sees("#plot-count", "2 of 2");
  await student.click("Previous plot");
  assert.match((await student.download("Save SVG")).toString(), /^<svg.*speed/s);
  assert.equal((await student.download("Save PNG")).subarray(1, 4).toString(), "PNG");
});

test("a variable opens as a table, which follows it", async () => {
  const student = await Student.arrive();
  await student.enter("d <- cars");
  await student.click("Variables", "tab");
  await student.sees("#variable-list", "50 rows, 2 columns");
  await student.click("d");
  await student.sees("#view", "speed");
  await student.enter("d$twice <- 2 * d$dist");
  await student.sees("#view", "twice");
});

test("help opens from the console and from its own box", async () => {
  const student = await Student.arrive();
  await student.enter("?lm");
  await student.sees("#help-text", "formula");
  await student.page.getByLabel("Function").fill("t.test");
  await student.click("Look up");
  await student.sees("#help-text", "conf.level");
});

test("output and names are shown as text", async () => {
  const student = await Student.arrive();
  const tag = "<em>x</em>";
  await student.enter(`
    t <- "${tag}"; d <- setNames(data.frame(t), t); assign(t, d); writeLines(t, "<em>.R")
    cat(t); message(t); warning(t); knitr::kable(d); help("${tag}"); stop(t)`);
  await student.click("Variables", "tab");
  await student.click(tag);
  await student.sees("#view td", tag);
  assert.equal(await student.page.locator("em").count(), 0);
});

test("on a phone the tabs take turns, and nothing overflows", async () => {
  const student = await Student.arrive(await newProfile({ viewport: { width: 360, height: 680 } }));
  await student.enter("summary(lm(dist ~ speed, cars)); plot(cars)");
  assert.equal(await student.page.locator("#plot").isVisible(), false);
  await student.page.locator("#plots-tab").click();
  await student.page.locator("#plot").waitFor();
  assert.equal(await student.page.evaluate("document.documentElement.scrollWidth"), 360);
});
