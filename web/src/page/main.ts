// Where the page starts.

import example from "../../../examples/weighing.R";
import { byId } from "../dom";
import { Engine, loadProgram } from "../engine/engine";
import { takeLinkedScript } from "./link";
import { Store } from "./store";
import { StoredHome } from "./stored-home";
import { setUpTabs, showTab } from "./tabs";
import { Workbench } from "./workbench";

async function start(): Promise<void> {
  // The program takes longest, so it is asked for first.
  const program = loadProgram(location.href);
  setUpTabs();
  const store = await Store.open();
  const home = new StoredHome(store, (note) => bench.tell(note));
  const engine = new Engine(location.href, home, program);
  const bench: Workbench = new Workbench(engine, store);
  addEventListener("unhandledrejection", ({ reason }) => bench.console.write("error", `${reason}`));
  // An empty task has the session ready before it is needed.
  bench.runner.inTurn(() => bench.runner.perform({ kind: "variables" }));

  if (store.files().length === 0) await store.add("weighing.R", new Blob([example]));
  await bench.editor.reopen();
  await openLinked(store, bench);
  addEventListener("hashchange", () => openLinked(store, bench));
  document.body.classList.add("started");
}

/** A link's script replaces no file, and waits to be run. */
async function openLinked(store: Store, bench: Workbench): Promise<void> {
  const script = takeLinkedScript();
  if (!script) return;
  const isStored = (await store.entries.get(script.name)?.blob?.text()) === script.code;
  const path = isStored
    ? script.name
    : (await store.add(script.name, new Blob([script.code]))).path;
  await bench.editor.open(path);
  showTab("code");
  bench.tell(`${path} came with the link. It has not been run: read it, then press Run all.`);
}

start().catch((cause) => {
  byId("transcript").textContent = `betahat cannot start, and may be barred from storage: ${cause}`;
});
