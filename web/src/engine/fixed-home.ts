import type { Home } from "./engine";
import type { Change } from "./protocol";

/** A home folder that starts with the same files for each worker, and is kept nowhere. */
export class FixedHome implements Home {
  readonly written: Change[] = [];
  private readonly files: Change[];

  constructor(files: Change[]) {
    this.files = files;
  }

  async unsent(isNewWorker: boolean): Promise<Change[]> {
    return isNewWorker ? this.files : [];
  }

  async keep(changes: Change[]): Promise<void> {
    this.written.push(...changes);
  }
}
