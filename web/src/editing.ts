// What every box for R code has: colours, brackets, undo and completion.

import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  closeBrackets,
  closeBracketsKeymap,
  startCompletion,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import {
  bracketMatching,
  HighlightStyle,
  StreamLanguage,
  syntaxHighlighting,
} from "@codemirror/language";
import { r } from "@codemirror/legacy-modes/mode/r";
import type { Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Engine } from "./engine/engine";

export const rLanguage = StreamLanguage.define(r);

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "var(--comment)" },
  { tag: tags.string, color: "var(--string)" },
  { tag: [tags.number, tags.atom], color: "var(--number)" },
  { tag: tags.keyword, color: "var(--keyword)" },
]);

const theme = EditorView.theme({
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "var(--code-font)" },
  ".cm-content": { caretColor: "var(--ink)" },
  ".cm-gutters": { background: "var(--paper)", color: "var(--faint)", border: "none" },
  ".cm-activeLine": { background: "var(--tint)" },
  ".cm-placeholder": { color: "var(--faint)" },
  ".cm-tooltip, .cm-panels": { background: "var(--paper)", color: "var(--ink)" },
  ".cm-tooltip": { border: "1px solid var(--rule)", borderRadius: "4px" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { font: "var(--code-font)" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": {
    background: "var(--accent)",
    color: "var(--paper)",
  },
  ".cm-textfield, .cm-button": { background: "var(--paper)", border: "1px solid var(--rule)" },
});

export function editing(engine: Engine, label: string): Extension {
  return [
    history(),
    highlightSpecialChars(),
    bracketMatching(),
    closeBrackets(),
    syntaxHighlighting(colours),
    theme,
    EditorView.contentAttributes.of({ "aria-label": label }),
    autocompletion({
      override: [(context) => complete(engine, context)],
      activateOnTyping: false,
      interactionDelay: 0,
      icons: false,
    }),
    keymap.of([
      { key: "Tab", run: (view) => acceptCompletion(view) || startIfTyping(view) },
      { key: "Alt--", run: (view) => insert(view, " <- ") },
      ...closeBracketsKeymap,
      ...defaultKeymap,
      ...historyKeymap,
    ]),
  ];
}

export function replaceAll(view: EditorView, text: string): void {
  const insert = view.state.toText(text);
  const changes = { from: 0, to: view.state.doc.length, insert };
  view.dispatch({ changes, selection: { anchor: insert.length }, scrollIntoView: true });
}

function insert(view: EditorView, text: string): boolean {
  view.dispatch(view.state.replaceSelection(text));
  return true;
}

/** Elsewhere, Tab moves on to the next control. */
function startIfTyping(view: EditorView): boolean {
  const { head } = view.state.selection.main;
  const typed = view.state.sliceDoc(view.state.doc.lineAt(head).from, head);
  return /[\p{L}\p{N}._$("'/]$|, ?$/u.test(typed) && startCompletion(view);
}

async function complete(
  engine: Engine,
  { state, pos }: CompletionContext,
): Promise<CompletionResult | null> {
  const [before, after] = [state.sliceDoc(0, pos), state.sliceDoc(pos)];
  const found = await engine.ask({ kind: "complete", before, after }, "completions");
  if (!found) return null;
  const options = found.offers.map((label) => ({ label }));
  return { from: pos - found.replaced.length, options, filter: false };
}
