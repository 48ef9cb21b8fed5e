// The page's handle on betahat: it loads it, gives its worker one job at a time, and stops it.

import type { Change, Command, FromWorker, Output, Request, ToWorker } from "./protocol";

/** `tools/bundle.ts` fills these in. */
declare const WORKER_SOURCE: string;
declare const LOADER_SOURCE: string;
declare const PROGRAM_ADDRESS: string;
declare const BUNDLED_FILES: [path: string, size: number][];

/** Where the home folder is kept between jobs. */
export interface Home {
  /** What the worker has not been told yet: for a new worker, everything. */
  unsent(isNewWorker: boolean): Promise<Change[]>;
  keep(changes: Change[]): Promise<void>;
}

export interface Listener {
  show(output: Output): void;
  /** Whether `Engine.stop` applies. It cannot in a page that was opened from a file. */
  mayStop?: boolean;
  /** R is waiting for `Engine.type`. */
  wantsLine?(): void;
}

export class Engine {
  private readonly module: Promise<WebAssembly.Module>;
  private readonly site: string;
  private readonly home: Home;
  private worker: Worker | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private permit: string | undefined;
  private abandon: (() => void) | undefined;

  /** `site` is the address of any file of the built page. */
  constructor(site: string, home: Home, module = loadProgram(site)) {
    this.site = site;
    this.home = home;
    this.module = module;
  }

  /** Does the work after all that was asked for before it, and gives a command's exit status. */
  perform(work: Request | Command, listener: Listener): Promise<number> {
    const done = this.queue.then(() => this.performNow(work, listener));
    this.queue = done.catch(() => {});
    return done;
  }

  /** The answer of a given kind to a request that only looks. */
  async ask<K extends Output["kind"]>(request: Request, kind: K) {
    const outputs: Output[] = [];
    await this.perform(request, { show: (output) => outputs.push(output) });
    return outputs.find((output): output is Extract<Output, { kind: K }> => output.kind === kind);
  }

  type(line: string): void {
    this.tell({ kind: "line", text: `${line}\n` });
  }

  stop(): void {
    if (this.permit) URL.revokeObjectURL(this.permit);
    this.tell({ kind: "line", text: "" });
  }

  /** Ends the session at once. The next job starts another. */
  restart(): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.abandon?.();
  }

  private tell(message: ToWorker): void {
    this.worker?.postMessage(message);
  }

  private async performNow(work: Request | Command, listener: Listener): Promise<number> {
    const permit = listener.mayStop ? URL.createObjectURL(new Blob()) : undefined;
    this.permit = permit;
    try {
      const module = await this.module;
      const changes = await this.home.unsent(this.worker === undefined);
      const worker = this.worker ?? this.startWorker(module);
      const done = await new Promise<{ status: number; changes: Change[] }>((resolve, reject) => {
        this.abandon = () => resolve({ status: 1, changes: [] });
        const giveUp = (cause: string) => {
          reject(new Error(`betahat had to start again, and the variables are lost (${cause})`));
          this.restart();
        };
        worker.onerror = (event) => giveUp(event.message);
        worker.onmessage = ({ data: message }: MessageEvent<FromWorker>) => {
          if (message.kind === "outputs")
            for (const output of message.outputs) listener.show(output);
          if (message.kind === "wantsLine")
            listener.wantsLine ? listener.wantsLine() : this.type("");
          if (message.kind === "done") resolve(message);
          if (message.kind === "broken") giveUp(message.cause);
        };
        this.tell({ kind: "job", job: { work, changes, permit } });
      });
      await this.home.keep(done.changes);
      return done.status;
    } finally {
      if (permit) URL.revokeObjectURL(permit);
    }
  }

  private startWorker(module: WebAssembly.Module): Worker {
    this.worker = workerOf(WORKER_SOURCE);
    const library = BUNDLED_FILES.map(([path, size]) => remote(this.site, "library", path, size));
    this.tell({ kind: "start", module, library });
    return this.worker;
  }
}

/** A file that is served under `folder`, beside `site`. */
export function remote(site: string, folder: string, path: string, size: number): Change {
  const escaped = path.split("/").map(encodeURIComponent).join("/");
  const address = new URL(`${folder}/${escaped}`, site).href;
  return { path, content: { kind: "remote", address, size } };
}

export function loadProgram(site: string): Promise<WebAssembly.Module> {
  const address = new URL(PROGRAM_ADDRESS, site).href;
  const loader = workerOf(LOADER_SOURCE);
  loader.postMessage(address);
  return new Promise((resolve, reject) => {
    loader.onmessage = ({ data: module }: MessageEvent<WebAssembly.Module | null>) => {
      loader.terminate();
      if (module) resolve(module);
      else reject(new Error(`cannot load betahat from ${address}`));
    };
  });
}

/** A worker's script must have the page's origin. A blob has, even in notes on another site. */
function workerOf(source: string): Worker {
  return new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
}
