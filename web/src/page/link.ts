// A script in a link. It follows the `#`, which a browser sends to no server.

export interface Script {
  name: string;
  code: string;
}

export function linkTo({ name, code }: Script): string {
  const link = new URL(location.href);
  link.hash = new URLSearchParams({ name, code }).toString();
  // A mail program would leave a closing full stop or star out of the link.
  return link.href.replace(/[.*]$/, (last) => `%${last.charCodeAt(0).toString(16)}`);
}

/** The script in the page's address, which is then taken out of the address. */
export function takeLinkedScript(): Script | undefined {
  const fields = new URLSearchParams(location.hash.slice(1));
  const code = fields.get("code");
  if (code === null) return undefined;
  history.replaceState(null, "", location.pathname + location.search);
  const name = fields.get("name") ?? "";
  const isPlain = /^[\p{L}\p{N}][\p{L}\p{N} ._-]{0,80}\.(r|rmd|qmd|md)$/iu.test(name);
  return { name: isPlain ? name : "linked.R", code };
}
