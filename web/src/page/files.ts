// The list of files, and the ways in and out for them.

import { button, byId, element, save } from "../dom";
import { type Editor, isScript } from "./editor";
import type { Entry, Store } from "./store";
import { showTab } from "./tabs";

/** How each kind of data is read. */
const READERS: Record<string, string> = {
  csv: "read.csv",
  tsv: "read.delim",
  xls: "readxl::read_excel",
  xlsx: "readxl::read_excel",
  rds: "readRDS",
};

export interface Desk {
  editor: Editor;
  /** Puts code at the console, for the user to run. */
  suggest(code: string): void;
  tell(note: string): void;
}

export class Files {
  private listed = "";
  private readonly store: Store;
  private readonly desk: Desk;

  constructor(store: Store, desk: Desk) {
    this.store = store;
    this.desk = desk;
    store.watch(() => this.list());
    this.list();
    const picker = byId<HTMLInputElement>("picker");
    byId("add-files").onclick = () => picker.click();
    picker.onchange = () => {
      this.add([...(picker.files ?? [])]);
      picker.value = "";
    };
    this.takeDrops();
  }

  private takeDrops(): void {
    const onFiles = (type: "dragover" | "dragleave" | "drop", act: (files: File[]) => void) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        // The editor would paste the files' text.
        event.stopPropagation();
        document.body.classList.toggle("dropping", type === "dragover");
        act([...event.dataTransfer.files]);
      };
      addEventListener(type, listener, { capture: true });
    };
    onFiles("dragover", () => {});
    onFiles("dragleave", () => {});
    onFiles("drop", (files) => this.add(files));
  }

  private async add(files: File[]): Promise<void> {
    for (const file of files) {
      // A copy, because a `File` fails once the one on the disk has changed.
      const bytes = await file.arrayBuffer().catch(() => undefined);
      if (!bytes) {
        this.desk.tell(`${file.name} cannot be read. If it is a folder, add the files in it.`);
        continue;
      }
      const old = this.store.entries.get(file.name);
      const replaces = old?.blob && confirm(`Replace ${file.name}? If not, both are kept.`);
      const base = replaces ? old.version : undefined;
      const { path } = await this.store.write(file.name, base, new Blob([bytes]));
      this.desk.tell(`Added ${path}.`);
      if (files.length === 1) await this.open(path);
    }
  }

  private async open(path: string): Promise<void> {
    const reader = readerOf(path);
    if (isScript(path)) await this.desk.editor.open(path);
    else if (reader)
      this.desk.suggest(`${variableFor(path)} <- ${reader}(${JSON.stringify(path)})`);
    showTab(isScript(path) || reader ? "code" : "files");
  }

  private list(): void {
    const files = this.store.files();
    const listed = files.map(({ version }) => version).join();
    if (listed === this.listed) return;
    this.listed = listed;
    byId("file-list").replaceChildren(...files.map((file) => this.row(file)));
  }

  private row(file: Entry & { blob: Blob }): HTMLElement {
    const { path, blob } = file;
    const action = (label: string, act: () => void) =>
      Object.assign(button(label, act, "link"), { ariaLabel: `${label} ${path}` });
    const opens = isScript(path) || readerOf(path);
    return element(
      "tr",
      {},
      element("th", { scope: "row" }, opens ? button(path, () => this.open(path), "link") : path),
      element("td", { className: "quiet number" }, spelledSize(blob.size)),
      element(
        "td",
        { className: "actions" },
        action("Download", () => save(path.split("/").at(-1) ?? path, blob)),
        action("Rename", () => this.rename(file)),
        action("Delete", () => this.remove(file)),
      ),
    );
  }

  private async rename({ path, version, blob }: Entry & { blob: Blob }): Promise<void> {
    const wanted = prompt(`Rename ${path} to:`, path)?.trim();
    if (!wanted || wanted === path) return;
    if (!isPlainPath(wanted)) return this.desk.tell(`${wanted} cannot be the name of a file.`);
    const wasOpen = this.desk.editor.path === path;
    const [renamed] = await this.store.edit([
      { path: wanted, base: undefined, content: blob },
      { path, base: version, content: "nothing" },
    ]);
    if (wasOpen && renamed && isScript(renamed.path)) await this.desk.editor.open(renamed.path);
  }

  private async remove({ path, version }: Entry): Promise<void> {
    if (!confirm(`Delete ${path}? This cannot be undone.`)) return;
    await this.store.edit([{ path, base: version, content: "nothing" }]);
    byId("add-files").focus();
  }
}

function isPlainPath(path: string): boolean {
  return path.split("/").every((name) => name !== "" && !name.startsWith("."));
}

function readerOf(path: string): string | undefined {
  const extension = path.split(".").at(-1)?.toLowerCase() ?? "";
  return Object.hasOwn(READERS, extension) ? READERS[extension] : undefined;
}

function variableFor(path: string): string {
  return /([a-z]\w*)[^/]*\.\w+$/i.exec(path.split("/").at(-1) ?? "")?.[1] ?? "d";
}

function spelledSize(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(0)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
