import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

export type Listed = [path: string, size: number | null];

/** What is in a folder, down to a depth. A folder has no size, and hidden ones are not entered. */
export function* listing(top: string, depth = Infinity, prefix = ""): Generator<Listed> {
  for (const name of readdirSync(join(top, prefix))) {
    const path = prefix + name;
    const about = statSync(join(top, path), { throwIfNoEntry: false });
    if (about?.isFile()) yield [path, about.size];
    if (!about?.isDirectory() || name.startsWith(".")) continue;
    yield [path, null];
    if (depth > 1) yield* listing(top, depth - 1, `${path}/`);
  }
}
