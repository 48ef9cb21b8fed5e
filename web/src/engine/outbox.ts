// Output on its way to the page, in batches, so that a loop that prints cannot swamp the page.

import type { Output } from "./protocol";

const MILLISECONDS_BETWEEN = 40;
const MOST_TEXTS = 200;

export class Outbox {
  /** Whether text may be left out that would scroll away before it was seen. */
  mayAbridge = false;
  private waiting: Output[] = [];
  private lastSent = 0;
  private readonly send: (outputs: Output[]) => void;

  constructor(send: (outputs: Output[]) => void) {
    this.send = send;
  }

  add(output: Output): void {
    const last = this.waiting.at(-1);
    if (last?.kind === "text" && output.kind === "text" && last.role === output.role) {
      last.text += output.text;
    } else {
      this.waiting.push(output);
    }
    this.flushIfDue();
  }

  flushIfDue(): void {
    if (Date.now() - this.lastSent >= MILLISECONDS_BETWEEN) this.flush();
  }

  flush(): void {
    if (this.waiting.length === 0) return;
    const firstSeen = this.mayAbridge ? this.waiting.length - MOST_TEXTS : 0;
    this.send(
      this.waiting.filter(({ kind }, position) => position >= firstSeen || kind !== "text"),
    );
    this.waiting = [];
    this.lastSent = Date.now();
  }
}
