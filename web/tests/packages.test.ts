import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { invoke } from "../tools/invoke";
import { DIST, serve } from "../tools/server";
import { browser, folderOf, OPEN, Student } from "./student";

const ARCHIVE = "src/contrib/tiny_1.0.tar.gz";

function repository(): string {
  const description = "Package: tiny\nVersion: 1.0\n";
  const folder = folderOf({
    "tiny/DESCRIPTION": `${description}Title: Tiny\nLicense: MIT\n`,
    "tiny/NAMESPACE": "export(twice)\n",
    "tiny/R/twice.R": "twice <- function(x) 2 * x\n",
    "src/contrib/PACKAGES": description,
  });
  execFileSync("tar", ["czf", ARCHIVE, "tiny"], { cwd: folder });
  return folder;
}

test("a package is installed from a repository, and stays", async (t) => {
  const server = await serve(repository(), {}, OPEN);
  t.after(() => server.close());
  const student = await Student.arrive();
  await student.enter(`install.packages("tiny", repos = "${server.address.slice(0, -1)}")`);
  await student.reload();
  assert.equal(await student.enter("library(tiny); twice(4)"), "[1] 8\n");
});

test("a package from an archive can be bundled with the page", async (t) => {
  const folder = repository();
  const [program, site, library] = ["betahat.wasm", "site", "library"];
  mkdirSync(join(folder, library));
  assert.equal(await invoke(browser, folder, ["install", ARCHIVE, "--lib", library]), 0);
  writeFileSync(join(folder, program), gunzipSync(readFileSync(join(DIST, "betahat.bin"))));
  const paths = [program, site, library].map((path) => join(folder, path));
  execFileSync(process.execPath, ["--import", "tsx", "tools/bundle.ts", ...paths]);
  const server = await serve(join(folder, site));
  t.after(() => server.close());
  const student = await Student.arrive(undefined, server.address);
  assert.equal(await student.enter("tiny::twice(4)"), "[1] 8\n");
});
