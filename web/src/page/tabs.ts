// The row of tabs. On a wide screen the code is always in view, and so has no tab.

import { byId } from "../dom";

export type Tab = "code" | "plots" | "variables" | "files" | "help" | "notes";

const narrow = matchMedia("(max-width: 800px)");
const tabs = [...byId("tabs").querySelectorAll("button")];

export function showTab(name: Tab): void {
  const shown = name === "code" && !narrow.matches ? currentSide() : name;
  document.body.dataset.tab = shown;
  for (const tab of tabs) {
    const isShown = tab.value === shown;
    tab.ariaSelected = String(isShown);
    tab.tabIndex = isShown ? 0 : -1;
    if (isShown) tab.hidden = false;
    if (isShown) tab.classList.remove("news");
    if (tab.value !== "code") byId(tab.value).hidden = !isShown;
  }
}

/** Shows a tab if that hides no code, and otherwise marks it. */
export function announce(name: Tab): void {
  if (!narrow.matches) showTab(name);
  else if (document.body.dataset.tab !== name) byId(`${name}-tab`).classList.add("news");
}

function currentSide(): string {
  const { tab } = document.body.dataset;
  return tab && tab !== "code" ? tab : "plots";
}

export function setUpTabs(): void {
  for (const tab of tabs) tab.onclick = () => showTab(tab.value as Tab);
  byId("tabs").onkeydown = ({ key, target }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step) return;
    const visible = tabs.filter((tab) => tab.offsetParent);
    const next = visible.at((visible.indexOf(target as HTMLButtonElement) + step) % visible.length);
    next?.click();
    next?.focus();
  };
  narrow.onchange = () => showTab("code");
  showTab("code");
}
