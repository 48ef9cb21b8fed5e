// The files that R sees. They are in memory, and the page is told of each change under `~`.

import {
  Directory,
  File,
  type Inode,
  OpenFile,
  PreopenDirectory,
  wasi,
} from "@bjorn3/browser_wasi_shim";
import { download } from "./download";
import type { Change, Content } from "./protocol";

const OWN_LIBRARY = ".betahat/library";

export const ENVIRONMENT = [
  "HOME=/home",
  // Packages are installed in the first library, and only the home folder is kept.
  `R_LIBS_USER=/home/${OWN_LIBRARY}`,
  "R_LIBS_SITE=/library",
];

/** A file whose bytes are fetched when it is first opened. */
class LazyFile extends File {
  private load: (() => Uint8Array) | undefined;
  private readonly length: bigint;
  /** Its bytes as the page has them. Each write puts another array in `data`. */
  original = this.data;

  constructor(length: number, load: () => Uint8Array) {
    super([]);
    this.length = BigInt(length);
    this.load = load;
  }

  override get size(): bigint {
    return this.load ? this.length : super.size;
  }

  override path_open(flags: number, rights: bigint, fdFlags: number) {
    if (this.load) {
      try {
        this.data = this.load();
      } catch {
        return { ret: wasi.ERRNO_IO, fd_obj: new OpenFile(this) };
      }
      this.original = this.data;
      this.load = undefined;
    }
    return super.path_open(flags, rights, fdFlags);
  }
}

/** The shim copies a whole file at each write that lengthens it. This leaves room to grow. */
class GrowingFile extends OpenFile {
  /** Each write goes at the end, wherever other writers have left that. */
  appends = false;

  override fd_write(bytes: Uint8Array) {
    if (this.appends) this.file_pos = this.file.size;
    const old = this.file.data;
    const length = Math.max(old.length, Number(this.file_pos) + bytes.length);
    const hasRoom = length <= old.buffer.byteLength;
    this.file.data = new Uint8Array(hasRoom ? old.buffer : new ArrayBuffer(2 * length), 0, length);
    if (!hasRoom) this.file.data.set(old);
    return super.fd_write(bytes);
  }
}

class Root extends PreopenDirectory {
  override path_open(...words: Parameters<PreopenDirectory["path_open"]>) {
    const opened = super.path_open(...words);
    if (!(opened.fd_obj instanceof OpenFile)) return opened;
    const growing = new GrowingFile(opened.fd_obj.file);
    const [, , , , , flags] = words;
    growing.appends = (flags & wasi.FDFLAGS_APPEND) !== 0;
    return { ret: opened.ret, fd_obj: growing };
  }

  /** The shim would make no complaint of a folder that is there already. */
  override path_create_directory(path: string): number {
    return this.holds(path) ? wasi.ERRNO_EXIST : super.path_create_directory(path);
  }

  /** There are no links. A full path is found by asking this of each step. */
  override path_readlink(path: string) {
    return { ret: this.holds(path) ? wasi.ERRNO_INVAL : wasi.ERRNO_NOENT, data: null };
  }

  private holds(path: string): boolean {
    return this.path_lookup(path, 0).ret === wasi.ERRNO_SUCCESS;
  }
}

export class Disk {
  private readonly home = new Directory([]);
  private readonly library = new Directory([]);
  readonly root = new Root(
    "/",
    new Map([
      ["home", this.home],
      ["library", this.library],
      ["tmp", new Directory([])],
    ]),
  );
  /** What each path held when the page last heard of it. */
  private known = new Map<string, object>();

  bundle(library: Change[]): void {
    for (const change of library) place(this.library, change);
  }

  accept(changes: Change[]): void {
    for (const change of changes) place(this.home, change);
    folderAt(this.home, OWN_LIBRARY.split("/"));
    this.known = new Map([...walk(this.home)].map(([path, inode]) => [path, stamp(inode)]));
  }

  /** All that is not as it was at the last `accept`. */
  changes(): Change[] {
    const present = new Map(walk(this.home));
    const changes: Change[] = [];
    for (const path of this.known.keys()) {
      if (!present.has(path)) changes.push({ path, content: undefined });
    }
    for (const [path, inode] of present) {
      if (this.known.get(path) !== stamp(inode)) changes.push({ path, content: contentOf(inode) });
    }
    return changes;
  }
}

/** Something that stays the same for as long as the contents do. */
function stamp(inode: Inode): object {
  const isUntouched = inode instanceof LazyFile && inode.data === inode.original;
  return inode instanceof File && !isUntouched ? inode.data : inode;
}

function contentOf(inode: Inode): Content {
  if (!(inode instanceof File)) return { kind: "folder" };
  // A file that was only renamed may never have been loaded.
  if (inode.path_open(0, 0n, 0).ret !== wasi.ERRNO_SUCCESS) throw new Error("a file is unreadable");
  return { kind: "file", blob: new Blob([inode.data as Uint8Array<ArrayBuffer>]) };
}

function* walk(folder: Directory, prefix = ""): Generator<[string, Inode]> {
  for (const [name, inode] of folder.contents) {
    yield [prefix + name, inode];
    if (inode instanceof Directory) yield* walk(inode, `${prefix}${name}/`);
  }
}

function folderAt(top: Directory, names: string[]): Directory {
  let folder = top;
  for (const name of names) {
    const found = folder.contents.get(name);
    const inner = found instanceof Directory ? found : new Directory([]);
    folder.contents.set(name, inner);
    folder = inner;
  }
  return folder;
}

function place(top: Directory, { path, content }: Change): void {
  const names = path.split("/");
  const name = names.pop() ?? "";
  if (content === undefined) {
    const inside = (folder: Inode | undefined, step: string) =>
      folder instanceof Directory ? folder.contents.get(step) : undefined;
    const parent = names.reduce(inside, top);
    if (parent instanceof Directory) parent.contents.delete(name);
  } else if (content.kind === "folder") {
    folderAt(top, [...names, name]);
  } else if (content.kind === "file") {
    const { blob } = content;
    const read = () => new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob));
    folderAt(top, names).contents.set(name, new LazyFile(blob.size, read));
  } else {
    const { address, size } = content;
    folderAt(top, names).contents.set(name, new LazyFile(size, () => download(address)));
  }
}
