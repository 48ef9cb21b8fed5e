// One chunk of live notes: as it was rendered, until the reader asks to edit it.

import { Prec } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { button, element } from "../dom";
import { editing, rLanguage } from "../editing";
import { Transcript } from "../transcript";
import type { Reading } from "./reading";

const POINTS_PER_INCH = 72;

export class Chunk {
  /** Of its figures, in points. */
  readonly size: [number, number];
  private editor: EditorView | undefined;
  private readonly box: HTMLElement;
  private readonly reading: Reading;

  constructor(box: HTMLElement, reading: Reading) {
    this.box = box;
    this.reading = reading;
    const { width = 7, height = 5, fixed } = box.dataset;
    this.size = [Number(width) * POINTS_PER_INCH, Number(height) * POINTS_PER_INCH];
    if (fixed === undefined) box.append(buttons(button("Edit and run", () => this.edit())));
  }

  get code(): string {
    return this.editor?.state.doc.toString() ?? this.box.dataset.code ?? "";
  }

  private edit(): void {
    const rendered = [...this.box.childNodes];
    const output = element("div", { className: "transcript", role: "log" });
    const transcript = new Transcript(output);
    const stop = Object.assign(
      button("Stop", () => this.reading.stop()),
      { hidden: true },
    );
    const run = async () => {
      if (!stop.hidden) return;
      stop.hidden = false;
      this.box.ariaBusy = "true";
      transcript.clear();
      await this.reading
        .run(this, (shown) => transcript.show(shown))
        .catch((cause: Error) => transcript.write("error", `Error: ${cause.message}\n`));
      stop.hidden = true;
      this.box.ariaBusy = "false";
    };
    const reset = () => {
      this.editor?.destroy();
      this.editor = undefined;
      this.box.replaceChildren(...rendered);
      this.box.querySelector("button")?.focus();
    };
    const keys = keymap.of([{ key: "Mod-Enter", run: () => Boolean(run()) }]);
    const extensions = [Prec.high(keys), editing(this.reading.engine, "Chunk"), rLanguage];
    this.editor = new EditorView({ doc: this.code.trimEnd(), extensions });
    const controls = buttons(button("Run", run), button("Reset", reset), stop);
    this.box.replaceChildren(this.editor.dom, controls, output);
    this.editor.focus();
    run();
  }
}

function buttons(...all: HTMLButtonElement[]): HTMLElement {
  return element("div", { className: "live-buttons" }, ...all);
}
