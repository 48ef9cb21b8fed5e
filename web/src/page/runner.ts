// Running things for the user: where their output goes, and Stop.

import { byId } from "../dom";
import type { Engine } from "../engine/engine";
import type { Command, Output, Request } from "../engine/protocol";

/** How long Stop waits before it offers to end the session. */
const PATIENCE = 1000;

export interface Screen {
  show(output: Output): void;
  wantsLine(): void;
  /** Called when nothing is left to run. */
  settle(): Promise<void>;
}

export class Runner {
  isWaitingForLine = false;
  private pending = 0;
  private queue: Promise<unknown> = Promise.resolve();
  /** Stop cancels all that was asked for before it. */
  private stops = 0;
  private isTaskStopped = false;
  private impatience: ReturnType<typeof setTimeout> | undefined;
  private readonly engine: Engine;
  private readonly screen: Screen;

  constructor(engine: Engine, screen: Screen) {
    this.engine = engine;
    this.screen = screen;
    byId("stop").onclick = () => this.stop();
    byId("end").onclick = () => this.restart();
    byId("restart").onclick = () => {
      if (confirm("Start R again? The variables go, and the files stay.")) this.restart();
    };
  }

  /** Runs `task` after those before it. The page counts as busy until the last has ended. */
  inTurn(task: () => Promise<unknown>): Promise<unknown> {
    const stops = this.stops;
    this.count(1);
    const done = this.queue
      .then(() => {
        this.isTaskStopped = false;
        return stops === this.stops && task();
      })
      .catch((cause: Error) => this.say("error", `Error: ${cause.message}`))
      .then(() => this.finish());
    this.queue = done;
    return done;
  }

  /** For a task to call. */
  async perform(work: Request | Command, alsoShow?: (output: Output) => void): Promise<number> {
    if (this.isTaskStopped) return 1;
    let hasQuit = false;
    const status = await this.engine.perform(work, {
      mayStop: true,
      show: (output) => {
        hasQuit ||= output.kind === "quit";
        this.screen.show(output);
        alsoShow?.(output);
      },
      wantsLine: () => {
        this.isWaitingForLine = true;
        this.showState();
        this.screen.wantsLine();
      },
    });
    if (hasQuit) this.restart();
    return status;
  }

  type(line: string): void {
    this.isWaitingForLine = false;
    this.showState();
    this.engine.type(line);
  }

  stop(): void {
    if (this.pending === 0) return;
    this.stops++;
    this.isTaskStopped = true;
    this.engine.stop();
    this.impatience ??= setTimeout(() => {
      byId("end").hidden = false;
    }, PATIENCE);
  }

  private restart(): void {
    this.stops++;
    this.engine.restart();
    this.say("message", "R has started again, with no variables.");
    this.inTurn(async () => {});
  }

  private async finish(): Promise<void> {
    this.isWaitingForLine = false;
    // If betahat did not load, the task has just said so.
    if (this.pending === 1) await this.screen.settle().catch(() => {});
    clearTimeout(this.impatience);
    this.impatience = undefined;
    byId("end").hidden = true;
    this.count(-1);
  }

  private count(change: number): void {
    this.pending += change;
    this.showState();
  }

  private showState(): void {
    const working = this.isWaitingForLine ? "asking" : "busy";
    document.body.dataset.state = this.pending > 0 ? working : "ready";
    byId("stop").ariaDisabled = String(this.pending === 0);
  }

  private say(role: "error" | "message", line: string): void {
    this.screen.show({ kind: "text", role, text: `${line}\n` });
  }
}
