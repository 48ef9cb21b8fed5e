// The user's files, in the browser's database. Every tab shares them.
//
// A write says which version it replaces. If the file has changed since, both are kept.

import { type IDBPDatabase, openDB } from "idb";

export interface Entry {
  path: string;
  version: string;
  /** A folder has none. */
  blob: Blob | undefined;
}

export interface Edit {
  path: string;
  /** The version that the writer last saw, if it saw any. */
  base: string | undefined;
  content: Blob | "folder" | "nothing";
}

type Database = IDBPDatabase<{ files: { key: string; value: Entry } }>;

export class Store {
  entries = new Map<string, Entry>();
  private readonly database: Database;
  private readonly tabs = new BroadcastChannel(name());
  private readonly watchers: (() => void)[] = [];

  private constructor(database: Database) {
    this.database = database;
    this.tabs.onmessage = () => this.refresh();
  }

  static async open(): Promise<Store> {
    const upgrade = (database: Database) =>
      database.createObjectStore("files", { keyPath: "path" });
    const store = new Store(await openDB(name(), 1, { upgrade }));
    await store.refresh();
    return store;
  }

  watch(watcher: () => void): void {
    this.watchers.push(watcher);
  }

  /** The files that a user thinks of as theirs, which leaves out installed packages. */
  files(): (Entry & { blob: Blob })[] {
    const isFile = (entry: Entry): entry is Entry & { blob: Blob } => entry.blob !== undefined;
    return [...this.entries.values()].filter(isFile).filter(({ path }) => !isInternal(path));
  }

  /** Adds a file, under another name if that one is taken. */
  add(path: string, blob: Blob): Promise<Entry> {
    return this.write(path, undefined, blob);
  }

  async write(path: string, base: string | undefined, blob: Blob): Promise<Entry> {
    const [entry] = await this.edit([{ path, base, content: blob }]);
    return entry as Entry;
  }

  /** Makes all the edits or none, and gives the entry that each one wrote. */
  async edit(edits: Edit[]): Promise<(Entry | undefined)[]> {
    const { store, done } = this.database.transaction("files", "readwrite");
    const apply = async ({ path, base, content }: Edit) => {
      const old = await store.get(path);
      const isFree = !old || old.version === base || (!old.blob && content === "folder");
      if (content === "nothing")
        return isFree ? store.delete(path).then(() => undefined) : undefined;
      let place = path;
      if (!isFree && !isInternal(path)) {
        for (let copy = 2; await store.getKey(place); copy++) place = numbered(path, copy);
      }
      const version = crypto.getRandomValues(new Uint32Array(2)).join("-");
      const entry = { path: place, version, blob: content === "folder" ? undefined : content };
      await store.put(entry);
      return entry;
    };
    const applyAll = async () => {
      const written = [];
      for (const edit of edits) written.push(await apply(edit));
      return written;
    };
    const [written] = await Promise.all([applyAll(), done]);
    this.tabs.postMessage("changed");
    await this.refresh();
    return written;
  }

  private async refresh(): Promise<void> {
    const entries = await this.database.getAll("files");
    this.entries = new Map(entries.map((entry) => [entry.path, entry]));
    for (const watcher of this.watchers) watcher();
  }
}

/** Two courses' pages on one host keep their files apart. */
export function name(): string {
  return `betahat ${new URL(".", location.href).pathname}`;
}

function isInternal(path: string): boolean {
  return path.startsWith(".betahat/");
}

function numbered(path: string, copy: number): string {
  return path.replace(/(\.[^./]*)?$/, `-${copy}$1`);
}
