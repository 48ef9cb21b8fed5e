import type { Text } from "@codemirror/state";
import { isNotes } from "./editor";

/** The file with each line of prose left blank, so that its code stays on the same lines. */
export function codeOf(path: string, doc: Text): string[] {
  const lines = doc.toJSON();
  if (!isNotes(path)) return lines;
  let isInChunk = false;
  return lines.map((line) => {
    if (!/^\s*```/.test(line)) return isInChunk ? line : "";
    isInChunk = !isInChunk && /^\s*`+\s*\{?r\b/i.test(line);
    return "";
  });
}
