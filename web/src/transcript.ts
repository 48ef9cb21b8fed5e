// Output as it scrolls by. Only the end of a very long run is kept.

import { element, markup } from "./dom";
import type { Output, Role } from "./engine/protocol";

const MOST_CHARACTERS = 200_000;
const MOST_PIECES = 1000;

export class Transcript {
  private readonly box: HTMLElement;
  private characters = 0;

  constructor(box: HTMLElement) {
    this.box = box;
  }

  show(output: Output): void {
    if (output.kind === "text") this.write(output.role, output.text);
    if (output.kind === "help") this.write("printed", output.text);
    if (output.kind === "html") this.append(markup(output.html));
    if (output.kind === "plot") this.append(element("img", { src: output.address, alt: "A plot" }));
  }

  write(role: Role, text: string): void {
    const last = this.box.lastElementChild;
    const isMidLine = last?.className === role && !last.lastChild?.nodeValue?.endsWith("\n");
    let kept = text.slice(-MOST_CHARACTERS);
    if (kept !== text) kept = `[earlier output is left out]\n${kept}`;
    if (isMidLine) {
      this.characters -= last.textContent.length;
      kept = (last.textContent + kept).slice(-MOST_CHARACTERS);
      last.remove();
    }
    // A progress bar draws over its own line.
    const lines = kept
      .split("\n")
      .map((line) => line.slice(line.lastIndexOf("\r", line.length - 2) + 1));
    this.append(element("pre", { className: role }, lines.join("\n")));
  }

  clear(): void {
    this.box.replaceChildren();
    this.characters = 0;
  }

  private append(piece: HTMLElement): void {
    this.box.append(piece);
    this.characters += piece.textContent.length;
    while (this.characters > MOST_CHARACTERS || this.box.childElementCount > MOST_PIECES) {
      const oldest = this.box.firstElementChild;
      if (!oldest || oldest === piece) break;
      this.characters -= oldest.textContent.length;
      oldest.remove();
    }
  }
}
