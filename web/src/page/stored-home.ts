import type { Home } from "../engine/engine";
import type { Change } from "../engine/protocol";
import type { Edit, Store } from "./store";

/** Keeps the worker's home folder and the store alike. */
export class StoredHome implements Home {
  /** The version of each path that the worker has. */
  private sent = new Map<string, string>();
  private readonly store: Store;
  private readonly tell: (note: string) => void;

  constructor(store: Store, tell: (note: string) => void) {
    this.store = store;
    this.tell = tell;
  }

  async unsent(isNewWorker: boolean): Promise<Change[]> {
    const { entries } = this.store;
    const sent = isNewWorker ? new Map<string, string>() : this.sent;
    const changes: Change[] = [];
    for (const path of sent.keys()) {
      if (!entries.has(path)) changes.push({ path, content: undefined });
    }
    for (const { path, version, blob } of entries.values()) {
      if (sent.get(path) === version) continue;
      changes.push({ path, content: blob ? { kind: "file", blob } : { kind: "folder" } });
    }
    this.sent = new Map([...entries.values()].map(({ path, version }) => [path, version]));
    return changes;
  }

  async keep(changes: Change[]): Promise<void> {
    if (changes.length === 0) return;
    const edits = changes.map(({ path, content }): Edit => {
      const base = this.sent.get(path);
      if (!content) return { path, base, content: "nothing" };
      return { path, base, content: content.kind === "file" ? content.blob : "folder" };
    });
    const written = await this.store.edit(edits);
    for (const [position, { path }] of edits.entries()) {
      const entry = written[position];
      if (!entry) {
        this.sent.delete(path);
      } else if (entry.path === path) {
        this.sent.set(path, entry.version);
      } else {
        this.tell(`${path} was changed elsewhere meanwhile, so R's version is ${entry.path}.`);
      }
    }
  }
}
