// What passes between the page and its worker. `src/front/browser` has the same two lists.

export type Request =
  // Runs `code`, which follows the text `before` in the file `name`.
  | { kind: "run"; name: string; before: string; code: string; echoes: boolean }
  // Runs an entry at the console, unless it is unfinished.
  | { kind: "enter"; entry: string }
  // Ends the current plot. Later ones have this size, in points.
  | { kind: "newFigure"; size: [number, number] }
  // Finds the statement on a line, or the next one.
  | { kind: "locate"; text: string; line: number }
  | { kind: "complete"; before: string; after: string }
  | { kind: "variables" }
  | { kind: "view"; name: string };

export type Role = "code" | "printed" | "message" | "warning" | "error";

export interface Variable {
  name: string;
  class: string;
  summary: string;
}

export type Output =
  | { kind: "text"; role: Role; text: string }
  | { kind: "html"; html: string }
  | { kind: "help"; text: string }
  | { kind: "plot"; address: string; replaces: boolean }
  | { kind: "unfinished" }
  | { kind: "located"; first: number; last: number }
  | { kind: "completions"; replaced: string; offers: string[] }
  | { kind: "variables"; variables: Variable[] }
  | { kind: "view"; html: string }
  | { kind: "quit" };

/** A run of the command line. It has a session of its own, and the same files. */
export interface Command {
  kind: "command";
  words: string[];
}

export type Content =
  | { kind: "file"; blob: Blob }
  // A file that is downloaded if it is ever read.
  | { kind: "remote"; address: string; size: number }
  | { kind: "folder" };

/** A path from the home folder, and what is now there. */
export interface Change {
  path: string;
  content: Content | undefined;
}

export interface Job {
  work: Request | Command;
  changes: Change[];
  /** The address of a blob, which the page revokes to stop the work, if it may. */
  permit: string | undefined;
}

export type ToWorker =
  | { kind: "start"; module: WebAssembly.Module; library: Change[] }
  | { kind: "job"; job: Job }
  | { kind: "line"; text: string };

export type FromWorker =
  | { kind: "outputs"; outputs: Output[] }
  | { kind: "wantsLine" }
  | { kind: "done"; status: number; changes: Change[] }
  // The session is past saving.
  | { kind: "broken"; cause: string };
