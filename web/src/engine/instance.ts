// One running copy of betahat, and what it borrows from the page. `src/system/page.rs` is the
// other side.

import { ConsoleStdout, File, OpenFile, WASI, WASIProcExit } from "@bjorn3/browser_wasi_shim";
import { type Disk, ENVIRONMENT } from "./disk";
import { download } from "./download";
import type { Output, Request, Role } from "./protocol";

export interface Surroundings {
  disk: Disk;
  show(output: Output): void;
  pollsAllowed(): number;
  awaitLine(): Promise<string>;
}

interface Exports {
  memory: WebAssembly.Memory;
  __stack_pointer: WebAssembly.Global;
  _start(): void;
  open_session(): number;
  serve(session: number): void;
  recover(session: number, overflowed: number): void;
  resume(step: number): void;
}

/** JavaScript Promise Integration lets WebAssembly wait, and gives each call a stack of its own. */
const { promising, Suspending } = WebAssembly as {
  promising?: <A extends number[]>(call: (...words: A) => void) => (...words: A) => Promise<void>;
  Suspending?: new (call: (word: number) => Promise<void>) => WebAssembly.ImportValue;
};

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export class Instance {
  private exports!: Exports;
  private session: number | undefined;
  private parcel: Uint8Array = new Uint8Array();
  private readonly surroundings: Surroundings;

  private constructor(surroundings: Surroundings) {
    this.surroundings = surroundings;
  }

  static async create(module: WebAssembly.Module, words: string[], surroundings: Surroundings) {
    const instance = new Instance(surroundings);
    const system = instance.system(words);
    const imports = { wasi_snapshot_preview1: system.wasiImport, page: instance.page() };
    const { exports } = await WebAssembly.instantiate(module, imports);
    instance.exports = exports as unknown as Exports;
    system.inst = { exports: instance.exports };
    return instance;
  }

  /** Runs `main`, and gives its exit status. */
  async start(): Promise<number> {
    try {
      await enter(this.exports._start);
      return 0;
    } catch (cause) {
      if (cause instanceof WASIProcExit) return cause.code;
      throw cause;
    }
  }

  async serve(request: Request): Promise<void> {
    const { open_session, serve, recover, __stack_pointer: pointer } = this.exports;
    this.session ??= open_session();
    const top = pointer.value;
    // Half of a surrogate pair, as in text that is cut at the cursor, is no character to Rust.
    const whole = (_: string, part: unknown) =>
      typeof part === "string" ? part.toWellFormed() : part;
    this.parcel = encoder.encode(JSON.stringify(request, whole));
    try {
      await enter(serve, this.session);
    } catch (trap) {
      pointer.value = top;
      await enter(recover, this.session, Number(isOverflow(trap)));
    }
  }

  private system(words: string[]): WASI {
    const stream = (role: Role) => {
      const pieces = new TextDecoder("utf-8", { ignoreBOM: true });
      return new ConsoleStdout((bytes) => {
        const text = pieces.decode(bytes, { stream: true });
        this.surroundings.show({ kind: "text", role, text });
      });
    };
    const zone = `TZ=${Intl.DateTimeFormat().resolvedOptions().timeZone}`;
    const files = [new OpenFile(new File([])), stream("printed"), stream("message")];
    const { root } = this.surroundings.disk;
    const environment = [...ENVIRONMENT, zone, "NO_COLOR=1"];
    const system = new WASI(["betahat", ...words], environment, [...files, root], { debug: false });
    // The shim counts the arguments' characters where it should count their bytes.
    system.wasiImport.args_sizes_get = (count: number, size: number) => {
      const memory = new DataView(this.exports.memory.buffer);
      memory.setUint32(count, system.args.length, true);
      memory.setUint32(size, encoder.encode(system.args.join(" ")).length + 1, true);
      return 0;
    };
    return system;
  }

  private page(): WebAssembly.ModuleImports {
    const { surroundings } = this;
    const bytes = (at: number, length: number) =>
      new Uint8Array(this.exports.memory.buffer, at, length);
    const text = (at: number, length: number) => decoder.decode(bytes(at, length));
    const awaitLine = async () => {
      this.parcel = encoder.encode(await surroundings.awaitLine());
    };
    const onFreshStack = async (step: number) => {
      // Going on from the event loop leaves none of this call on the new stack.
      await undefined;
      await enter(this.exports.resume, step);
    };
    return {
      post: (at: number, length: number) => surroundings.show(JSON.parse(text(at, length))),
      parcel_length: () => this.parcel.length,
      take_parcel: (at: number) => {
        bytes(at, this.parcel.length).set(this.parcel);
        this.parcel = new Uint8Array();
      },
      fetch: (at: number, length: number, milliseconds: number) => {
        try {
          this.parcel = download(text(at, length), milliseconds);
          return true;
        } catch (cause) {
          this.parcel = encoder.encode((cause as Error).message);
          return false;
        }
      },
      compare: (a: number, aLength: number, b: number, bLength: number) =>
        text(a, aLength).localeCompare(text(b, bLength), "en"),
      polls_allowed: () => surroundings.pollsAllowed(),
      await_line: Suspending ? new Suspending(awaitLine) : () => {},
      has_fresh_stacks: () => Suspending !== undefined,
      on_fresh_stack: Suspending
        ? new Suspending(onFreshStack)
        : (step: number) => this.exports.resume(step),
    };
  }
}

async function enter<A extends number[]>(call: (...words: A) => void, ...words: A): Promise<void> {
  await (promising ? promising(call) : call)(...words);
}

/** Firefox has a name of its own for the end of the stack. */
function isOverflow(trap: unknown): boolean {
  return trap instanceof RangeError || (trap as Error).name === "InternalError";
}
