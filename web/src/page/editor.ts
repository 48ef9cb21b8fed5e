// The editor. It shows one file of the store, and saves at each change.

import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { byId, element } from "../dom";
import { rLanguage } from "../editing";
import { type Store, name as storeName } from "./store";

const LAST_OPENED = `${storeName()} opened`;

export function isNotes(path: string): boolean {
  return /\.(rmd|qmd|md)$/i.test(path);
}

export function isScript(path: string): boolean {
  return isNotes(path) || /\.r$/i.test(path);
}

export class Editor {
  readonly view = new EditorView({ parent: byId("editor") });
  path = "";
  /** The stored version that the text was made from. */
  private version: string | undefined;
  private isUnsaved = false;
  /** Saving and opening take turns. */
  private turn: Promise<unknown> = Promise.resolve();
  private readonly store: Store;
  private readonly extension: Extension;
  private readonly tell: (note: string) => void;

  constructor(store: Store, extension: Extension, tell: (note: string) => void) {
    this.store = store;
    this.extension = extension;
    this.tell = tell;
    store.watch(() => this.inTurn(() => this.follow()));
    const chooser = byId<HTMLSelectElement>("open-file");
    chooser.onchange = () => this.open(chooser.value);
    byId("new-file").onclick = async () => {
      await this.open((await store.add("script.R", new Blob())).path);
      this.view.focus();
    };
    addEventListener("beforeunload", (event) => this.isUnsaved && event.preventDefault());
  }

  /** Opens the file that was open last, or any script, or a new one. */
  reopen(): Promise<void> {
    return this.open(localStorage.getItem(LAST_OPENED) ?? "");
  }

  open(path: string): Promise<void> {
    return this.inTurn(async () => {
      await this.writeOut();
      await this.load(path);
    });
  }

  /** Resolves once the store has all that was typed. */
  save(): Promise<void> {
    return this.inTurn(() => this.writeOut());
  }

  private inTurn(step: () => Promise<void>): Promise<void> {
    const done = this.turn.then(step);
    this.turn = done.catch(() => {});
    return done;
  }

  private async writeOut(): Promise<void> {
    while (this.isUnsaved) {
      const { doc } = this.view.state;
      const entry = await this.store.write(this.path, this.version, new Blob([doc.toString()]));
      if (entry.path !== this.path) {
        this.tell(`${this.path} was changed elsewhere too, so your version is now ${entry.path}.`);
      }
      this.settleOn(entry.path, entry.version);
      this.isUnsaved = this.view.state.doc !== doc;
    }
  }

  /** Takes up a change that R or another tab has made. */
  private async follow(): Promise<void> {
    const isStale = this.store.entries.get(this.path)?.version !== this.version;
    if (isStale && !this.isUnsaved) await this.load(this.path);
    this.listScripts();
  }

  private async load(wanted: string): Promise<void> {
    const scripts = this.store.files().filter(({ path }) => isScript(path));
    const file = scripts.find(({ path }) => path === wanted) ?? scripts[0];
    const doc = file ? await textOf(file.blob) : "";
    // What was typed meanwhile is worth more.
    if (this.isUnsaved) return;
    const path = file?.path ?? "script.R";
    const extensions = [
      this.extension,
      isNotes(path) ? [] : rLanguage,
      EditorView.lineWrapping,
      lineNumbers(),
      highlightActiveLine(),
      keymap.of(searchKeymap),
      EditorView.updateListener.of(({ docChanged }) => {
        this.isUnsaved ||= docChanged;
        if (docChanged) this.save();
      }),
    ];
    this.view.setState(EditorState.create({ doc, extensions }));
    this.settleOn(path, file?.version);
  }

  private settleOn(path: string, version: string | undefined): void {
    this.path = path;
    this.version = version;
    localStorage.setItem(LAST_OPENED, path);
    byId("render").hidden = !isNotes(path);
    this.listScripts();
  }

  private listScripts(): void {
    const stored = this.store.files().map(({ path }) => path);
    const paths = [...new Set([...stored.filter(isScript), this.path])];
    const option = (path: string) =>
      element("option", { value: path, selected: path === this.path }, path);
    byId("open-file").replaceChildren(...paths.map(option));
  }
}

/** Scripts from older editors on Windows are not UTF-8. */
async function textOf(blob: Blob): Promise<string> {
  const bytes = await blob.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    const hasWideMark =
      new DataView(bytes).byteLength > 1 && new DataView(bytes).getUint16(0) === 0xfffe;
    return new TextDecoder(hasWideMark ? "utf-16le" : "windows-1252").decode(bytes);
  }
}
