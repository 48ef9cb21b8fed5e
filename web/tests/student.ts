// A student at the page, for the tests to drive.

import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, afterEach } from "node:test";
import type { BrowserContext, BrowserContextOptions, Page } from "playwright-core";
import { launch } from "../tools/chromium";
import { DIST, serve } from "../tools/server";

const PATIENCE = 180_000;
/** The header with which a server lets other sites read its files. */
export const OPEN = { "Access-Control-Allow-Origin": "*" };

export const browser = await launch();
export const site = await serve(DIST, {}, OPEN);
const scratch = mkdtempSync(join(tmpdir(), "betahat-web-"));

afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
after(async () => {
  await browser.close();
  site.close();
  rmSync(scratch, { recursive: true });
});

/** A new folder with these files in it. */
export function folderOf(files: Record<string, string>): string {
  const folder = mkdtempSync(join(scratch, "files-"));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

/** A browser of one's own, with nothing stored. */
export async function newProfile(options: BrowserContextOptions = {}): Promise<BrowserContext> {
  const context = await browser.newContext(options);
  context.setDefaultTimeout(PATIENCE);
  return context;
}

export class Student {
  readonly page: Page;

  private constructor(page: Page) {
    this.page = page;
  }

  static async arrive(profile?: BrowserContext, address = site.address): Promise<Student> {
    const student = new Student(await (profile ?? (await newProfile())).newPage());
    await student.page.goto(address);
    await student.wait();
    return student;
  }

  async wait(): Promise<void> {
    await this.page.locator("body.started[data-state=ready]").waitFor();
  }

  /** Waits until R wants a line to be typed. */
  async isAsked(question: string): Promise<void> {
    await this.sees("[data-state=asking] #transcript .printed", question);
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await this.wait();
  }

  async click(name: string, role: "button" | "tab" = "button"): Promise<void> {
    await this.page.getByRole(role, { name, exact: true }).click();
  }

  async sees(place: string, text: string): Promise<void> {
    await this.page.locator(place, { hasText: text }).first().waitFor();
  }

  /** Enters code at the console, and does not wait for it. */
  async start(code: string): Promise<void> {
    await this.page.getByLabel("Console").focus();
    await this.page.keyboard.insertText(code);
    await this.page.keyboard.press("Enter");
  }

  /** What the console shows in answer to some code. */
  async enter(code: string): Promise<string> {
    await this.click("Clear");
    await this.start(code);
    await this.wait();
    return this.output();
  }

  async output(): Promise<string> {
    return (await this.page.locator("#transcript > :not(.code)").allTextContents()).join("");
  }

  /** Replaces the script in the editor. */
  async write(code: string): Promise<void> {
    await this.page.getByLabel("Script").focus();
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.insertText(code);
  }

  async addFile(name: string, text: string): Promise<void> {
    const file = { name, mimeType: "text/plain", buffer: Buffer.from(text) };
    await this.page.locator("#picker").setInputFiles(file);
    await this.sees("#transcript", `Added ${name}`);
  }

  async download(name: string): Promise<Buffer> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.click(name)]);
    return readFileSync(await download.path());
  }
}
