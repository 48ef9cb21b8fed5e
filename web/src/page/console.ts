// The console: a transcript, and a prompt that remembers.

import { insertNewlineAndIndent } from "@codemirror/commands";
import { type Extension, Prec } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { byId } from "../dom";
import { replaceAll, rLanguage } from "../editing";
import type { Output, Role } from "../engine/protocol";
import { Transcript } from "../transcript";
import { name as storeName } from "./store";

const HISTORY = `${storeName()} history`;
const MOST_REMEMBERED = 500;
const LONGEST_REMEMBERED = 4000;

export class Console {
  readonly view: EditorView;
  private readonly transcript = new Transcript(byId("transcript"));
  /** How far back the prompt is in the history, and what was there before it went back. */
  private stepsBack = 0;
  private draft = "";
  private isScrollDue = false;

  constructor(extension: Extension, submit: (entry: string) => void) {
    const enter = () => {
      const entry = this.view.state.doc.toString();
      this.stepsBack = 0;
      replaceAll(this.view, "");
      submit(entry);
      return true;
    };
    const clear = () => {
      this.transcript.clear();
      return true;
    };
    const keys = keymap.of([
      { key: "Enter", run: enter, shift: insertNewlineAndIndent },
      { key: "ArrowUp", run: () => this.recall(1) },
      { key: "ArrowDown", run: () => this.recall(-1) },
      { key: "Ctrl-l", run: clear },
    ]);
    this.view = new EditorView({
      parent: byId("prompt"),
      extensions: [
        Prec.high(keys),
        extension,
        rLanguage,
        EditorView.lineWrapping,
        placeholder("Type R code, such as plot(cars)"),
      ],
    });
    byId("clear").onclick = clear;
    byId("console").onclick = () => getSelection()?.isCollapsed && this.view.focus();
  }

  show(output: Output): void {
    this.transcript.show(output);
    if (this.isScrollDue) return;
    this.isScrollDue = true;
    requestAnimationFrame(() => {
      this.isScrollDue = false;
      byId("console").scrollTo(0, byId("console").scrollHeight);
    });
  }

  write(role: Role, line: string): void {
    this.show({ kind: "text", role, text: `${line}\n` });
  }

  /** Puts code at the prompt, ahead of anything typed there. */
  offer(code: string): void {
    replaceAll(this.view, code + this.view.state.doc.toString());
    this.view.focus();
  }

  remember(entry: string): void {
    const entries = remembered();
    if (entry === entries.at(-1) || entry.length > LONGEST_REMEMBERED) return;
    localStorage.setItem(HISTORY, JSON.stringify([...entries, entry].slice(-MOST_REMEMBERED)));
  }

  /** Within an entry of several lines, the arrows move the cursor instead. */
  private recall(steps: 1 | -1): boolean {
    const { doc, selection } = this.view.state;
    if (doc.lineAt(selection.main.head).number !== (steps === 1 ? 1 : doc.lines)) return false;
    if (this.stepsBack === 0) this.draft = doc.toString();
    const entry = [this.draft, ...remembered().reverse()][this.stepsBack + steps];
    if (entry !== undefined) {
      this.stepsBack += steps;
      replaceAll(this.view, entry);
    }
    return true;
  }
}

function remembered(): string[] {
  return JSON.parse(localStorage.getItem(HISTORY) ?? "[]");
}
