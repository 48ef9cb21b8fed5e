// One reader's session with a set of notes.

import { Engine } from "../engine/engine";
import { FixedHome } from "../engine/fixed-home";
import type { Change, Output } from "../engine/protocol";
import type { Chunk } from "./chunk";

export class Reading {
  readonly chunks: Chunk[] = [];
  /** The code of each chunk that the session has run, from the first on. */
  private ran: string[] = [];
  private isStopped = false;
  private queue: Promise<unknown> = Promise.resolve();
  private loaded: Engine | undefined;
  private readonly site: string;
  private readonly files: () => Change[];

  constructor(site: string, files: () => Change[]) {
    this.site = site;
    this.files = files;
  }

  /** Nothing is downloaded for a reader who only reads. */
  get engine(): Engine {
    this.loaded ??= new Engine(this.site, new FixedHome(this.files()));
    return this.loaded;
  }

  run(chunk: Chunk, show: (output: Output) => void): Promise<void> {
    const done = this.queue.then(() => this.runNow(chunk, show));
    this.queue = done.catch(() => {});
    return done;
  }

  /** The next run makes the variables again, so the session can simply end. */
  stop(): void {
    this.isStopped = true;
    this.forget();
  }

  private forget(): void {
    this.engine.restart();
    this.ran = [];
  }

  /** A chunk sees what the chunks above it made, as they now read, and nothing from those below. */
  private async runNow(chunk: Chunk, show: (output: Output) => void): Promise<void> {
    const position = this.chunks.indexOf(chunk);
    const above = this.chunks.slice(0, position);
    if (this.ran.some((code, earlier) => code !== above[earlier]?.code)) this.forget();
    this.isStopped = false;
    for (const next of this.chunks.slice(this.ran.length, position + 1)) {
      const { code, size } = next;
      const name = `chunk ${this.chunks.indexOf(next) + 1}`;
      const showError = (output: Output) => {
        if (output.kind === "text" && output.role === "error") show(output);
      };
      const listener = { show: next === chunk ? show : showError };
      await this.engine.perform({ kind: "newFigure", size }, listener);
      if (this.isStopped) return;
      await this.engine.perform({ kind: "run", name, before: "", code, echoes: false }, listener);
      if (this.isStopped) return;
      this.ran.push(code);
    }
  }
}
