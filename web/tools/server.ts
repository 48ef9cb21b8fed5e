// A plain static host on loopback.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type OutgoingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const DIST = fileURLToPath(new URL("../dist", import.meta.url));

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

export interface Server {
  /** It ends in a secret, since other users of the machine can reach the port. */
  address: string;
  close(): void;
}

/** Serves `root`, and each of `mounts` under its name. */
export async function serve(
  root: string,
  mounts: Record<string, string> = {},
  headers: OutgoingHttpHeaders = {},
): Promise<Server> {
  const secret = randomUUID();
  const fileAt = (url: string): string => {
    const path = decodeURIComponent(new URL(url, "http://localhost").pathname);
    const [, given, first = "", ...rest] = path.split(/[/\\]/);
    if (given !== secret || [first, ...rest].includes("..")) throw new Error("not served");
    return join(mounts[first] ?? join(root, first || "index.html"), ...rest);
  };
  const server = createServer(async (request, response) => {
    try {
      const file = fileAt(request.url ?? "");
      const bytes = await readFile(file);
      const type = TYPES[extname(file)] ?? "application/octet-stream";
      response.writeHead(200, { ...headers, "Content-Type": type }).end(bytes);
    } catch {
      response.writeHead(404, headers).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    address: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${secret}/`,
    close: () => server.close().closeAllConnections(),
  };
}
