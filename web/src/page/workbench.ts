// The parts of the page, and what its buttons and keys do.

import { Prec } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";
import { byId } from "../dom";
import { editing } from "../editing";
import type { Engine } from "../engine/engine";
import type { Output } from "../engine/protocol";
import { codeOf } from "./code-of";
import { Console } from "./console";
import { Editor, isNotes } from "./editor";
import { Files } from "./files";
import { linkTo } from "./link";
import { Plots } from "./plots";
import { Runner } from "./runner";
import type { Store } from "./store";
import { showTab } from "./tabs";
import { Variables } from "./variables";

export class Workbench {
  readonly editor: Editor;
  readonly console: Console;
  readonly runner: Runner;
  private readonly plots = new Plots();
  private readonly engine: Engine;
  private readonly store: Store;

  constructor(engine: Engine, store: Store) {
    this.engine = engine;
    this.store = store;
    const variables = new Variables(engine);
    this.runner = new Runner(engine, {
      show: (output) => this.show(output),
      wantsLine: () => this.console.offer(""),
      settle: () => variables.refresh(),
    });
    const help = keymap.of([{ key: "F1", run: (view) => this.helpAtCursor(view) }]);
    const running = keymap.of([
      { key: "Mod-Enter", run: () => handled(this.runAtCursor()) },
      { key: "Mod-Shift-Enter", run: () => handled(this.runAll()) },
      { key: "Mod-s", run: () => handled(this.editor.save()) },
    ]);
    const tell = (note: string) => this.tell(note);
    this.editor = new Editor(store, [Prec.high(running), help, editing(engine, "Script")], tell);
    this.console = new Console([help, editing(engine, "Console")], (entry) => this.enter(entry));
    new Files(store, { editor: this.editor, suggest: (code) => this.console.offer(code), tell });

    byId("run").onclick = () => this.runAtCursor();
    byId("run-all").onclick = () => this.runAll();
    byId("render").onclick = () => this.render();
    byId("share").onclick = () => this.share();
    byId("help-form").onsubmit = (event) => {
      event.preventDefault();
      this.help(byId<HTMLInputElement>("help-topic").value);
    };
    document.addEventListener("keydown", ({ key, defaultPrevented }) => {
      if (key === "Escape" && !defaultPrevented) this.runner.stop();
    });
  }

  tell(note: string): void {
    this.console.write("message", note);
  }

  private show(output: Output): void {
    if (output.kind === "plot") {
      this.plots.add(output.address, output.replaces);
    } else if (output.kind === "help") {
      byId("help-text").textContent = output.text;
      byId("help").classList.remove("empty");
      showTab("help");
      byId("help-text").scrollTo(0, 0);
    } else {
      this.console.show(output);
    }
  }

  private enter(entry: string): void {
    if (this.runner.isWaitingForLine) {
      this.console.write("printed", entry);
      this.runner.type(entry);
    } else if (entry.trim() !== "") {
      this.runner.inTurn(async () => {
        let isWhole = true;
        await this.editor.save();
        await this.runner.perform({ kind: "enter", entry }, (output) => {
          isWhole &&= output.kind !== "unfinished";
        });
        if (isWhole) this.console.remember(entry);
        else this.console.offer(`${entry}\n`);
      });
    }
  }

  private async run(before: string, code: string): Promise<void> {
    await this.editor.save();
    await this.runner.perform({ kind: "run", name: this.editor.path, before, code, echoes: true });
  }

  private runAll(): void {
    const { path, view } = this.editor;
    // Only the reader of notes knows which chunks their author has turned off.
    const script = `knitr::purl(${JSON.stringify(path)}, tempfile(), quiet = TRUE, documentation = 0)`;
    const code = isNotes(path) ? `source(${script}, echo = TRUE)` : view.state.doc.toString();
    this.runner.inTurn(() => this.run("", code));
  }

  /** Runs the selection, or else the statement at the cursor, and moves on to the next. */
  private runAtCursor(): void {
    const { view } = this.editor;
    const { from, to, empty } = view.state.selection.main;
    if (!empty) {
      const [before, code] = [view.state.sliceDoc(0, from), view.state.sliceDoc(from, to)];
      this.runner.inTurn(() => this.run(before, code));
      return;
    }
    this.runner.inTurn(async () => {
      const { doc, selection } = view.state;
      const lines = codeOf(this.editor.path, doc);
      const [text, line] = [lines.join("\n"), doc.lineAt(selection.main.head).number];
      const found = await this.engine.ask({ kind: "locate", text, line }, "located");
      if (!found) return;
      const { first, last } = found;
      if (view.state.doc === doc && view.state.selection.eq(selection)) {
        const changes = last === doc.lines ? { from: doc.length, insert: "\n" } : [];
        view.dispatch({
          changes,
          selection: { anchor: doc.line(last).to + 1 },
          scrollIntoView: true,
        });
      }
      const code = lines.slice(first - 1, last).join("\n");
      await this.run("\n".repeat(first - 1), code);
    });
  }

  private helpAtCursor({ state }: EditorView): boolean {
    const { head } = state.selection.main;
    const line = state.doc.lineAt(head);
    const before = /[\w.]*$/.exec(state.sliceDoc(Math.max(line.from, head - 100), head));
    const after = /^[\w.]*/.exec(state.sliceDoc(head, line.to));
    return handled(this.help(`${before}${after}`));
  }

  private help(topic: string): void {
    const name = topic.trim().replace(/^\?|\(\)$/g, "");
    showTab("help");
    if (name === "") return;
    const code = `utils::help(${JSON.stringify(name)})`;
    const request = { kind: "run", name: "<help>", before: "", code, echoes: false } as const;
    this.runner.inTurn(() => this.runner.perform(request));
  }

  /** Notes are rendered in a session of their own, so that they owe nothing to the variables. */
  private render(): void {
    const { path } = this.editor;
    const page = path.replace(/\.\w+$/, ".html");
    this.runner.inTurn(async () => {
      await this.editor.save();
      const words = ["render", `--output=${page}`, "--", path];
      const status = await this.runner.perform({ kind: "command", words });
      const blob = this.store.entries.get(page)?.blob;
      if (status !== 0 || !blob) return;
      byId<HTMLIFrameElement>("rendered").srcdoc = await blob.text();
      showTab("notes");
    });
  }

  private async share(): Promise<void> {
    const name = this.editor.path.split("/").at(-1) ?? "";
    const link = linkTo({ name, code: this.editor.view.state.doc.toString() });
    try {
      await navigator.clipboard.writeText(link);
      this.tell(`Copied a link that holds ${name}. It does not hold the data files.`);
    } catch {
      prompt(`Copy this link, which holds ${name}:`, link);
    }
  }
}

/** Tells the editor that a key has been dealt with. */
function handled(_: unknown): true {
  return true;
}
