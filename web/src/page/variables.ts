// The list of variables, and the closer view of one.

import { button, byId, element, markup } from "../dom";
import type { Engine } from "../engine/engine";
import type { Variable } from "../engine/protocol";

const MOST_LISTED = 1000;

export class Variables {
  private viewed: string | undefined;
  private readonly engine: Engine;

  constructor(engine: Engine) {
    this.engine = engine;
    byId("close-view").onclick = () => {
      this.view(undefined);
      byId("variables-tab").focus();
    };
  }

  async refresh(): Promise<void> {
    const variables = (await this.engine.ask({ kind: "variables" }, "variables"))?.variables ?? [];
    const rows = variables.slice(0, MOST_LISTED).map((variable) => this.row(variable));
    byId("variable-list").replaceChildren(...rows);
    byId("variables").classList.toggle("empty", rows.length === 0);
    await this.view(variables.find(({ name }) => name === this.viewed)?.name);
  }

  private row({ name, class: className, summary }: Variable): HTMLElement {
    const open = async () => {
      await this.view(name);
      byId("close-view").focus();
    };
    return element(
      "tr",
      {},
      element("th", { scope: "row" }, button(name, open, "link")),
      element("td", { className: "quiet" }, className),
      element("td", {}, summary),
    );
  }

  private async view(name: string | undefined): Promise<void> {
    this.viewed = name;
    if (name !== undefined) {
      const view = await this.engine.ask({ kind: "view", name }, "view");
      byId("view-name").textContent = name;
      byId("view").replaceChildren(view ? markup(view.html) : "This cannot be shown.");
    }
    byId("variables").classList.toggle("viewing", this.viewed !== undefined);
  }
}
