// Output as it scrolls by. Only the end is kept, since laying out more would hold up Stop.

import { element, markup } from "./dom";
import type { Output, Role } from "./engine/protocol";

const MOST_LINES = 2000;
const MOST_CHARACTERS = 200_000;

export class Transcript {
  private readonly box: HTMLElement;
  private pieces: { node: HTMLElement; lines: number }[] = [];
  private lines = 0;

  constructor(box: HTMLElement) {
    this.box = box;
  }

  show(output: Output): void {
    if (output.kind === "text") this.write(output.role, output.text);
    if (output.kind === "help") this.write("printed", output.text);
    if (output.kind === "html") this.append(markup(output.html), 1);
    if (output.kind === "plot") {
      this.append(element("img", { src: output.address, alt: "A plot" }), 1);
    }
  }

  write(role: Role, text: string): void {
    const whole = this.takeUnfinished(role) + text;
    const lines = whole.slice(-MOST_CHARACTERS).split("\n").slice(-MOST_LINES);
    const isCut = lines.join("\n").length < whole.length;
    const shown = (isCut ? "[earlier output is left out]\n" : "") + lines.map(redrawn).join("\n");
    this.append(element("pre", { className: role }, shown), lines.length);
  }

  clear(): void {
    this.box.replaceChildren();
    this.pieces = [];
    this.lines = 0;
  }

  /** Removes the last piece if text in this role would go on with its line, and gives its text. */
  private takeUnfinished(role: Role): string {
    const last = this.pieces.at(-1);
    if (last?.node.className !== role || last.node.textContent.endsWith("\n")) return "";
    this.pieces.pop();
    this.lines -= last.lines;
    last.node.remove();
    return last.node.textContent;
  }

  private append(node: HTMLElement, lines: number): void {
    this.box.append(node);
    this.pieces.push({ node, lines });
    this.lines += lines;
    // The longest piece leaves room for what follows it, such as an error.
    while (this.lines > 2 * MOST_LINES) {
      const oldest = this.pieces.shift();
      oldest?.node.remove();
      this.lines -= oldest?.lines ?? 0;
    }
  }
}

/** A progress bar draws over its own line. */
function redrawn(line: string): string {
  return line.slice(line.lastIndexOf("\r", line.length - 2) + 1);
}
