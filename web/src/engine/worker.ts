// The thread on which betahat runs. The page gives it one job at a time.

import { Disk } from "./disk";
import { Instance, type Surroundings } from "./instance";
import { Outbox } from "./outbox";
import { Permit } from "./permit";
import type { FromWorker, Job, ToWorker } from "./protocol";

const send = (message: FromWorker): void => postMessage(message);
const disk = new Disk();
const outbox = new Outbox((outputs) => send({ kind: "outputs", outputs }));

let module: WebAssembly.Module;
let session: Instance | undefined;
let permit: Permit;
let takeLine: ((text: string) => void) | undefined;

const surroundings: Surroundings = {
  disk,
  show: (output) => outbox.add(output),
  pollsAllowed() {
    outbox.flushIfDue();
    return permit.pollsAllowed();
  },
  awaitLine() {
    outbox.flush();
    send({ kind: "wantsLine" });
    return new Promise((resolve) => {
      takeLine = resolve;
    });
  },
};

async function perform({ work }: Job): Promise<number> {
  if (work.kind === "command") {
    const command = await Instance.create(module, work.words, surroundings);
    return command.start().catch((trap) => {
      const text = `Error: betahat failed inside this command (${trap})\n`;
      outbox.add({ kind: "text", role: "error", text });
      return 1;
    });
  }
  if (!session) {
    session = await Instance.create(module, [], surroundings);
    await session.start();
  }
  await session.serve(work);
  return 0;
}

async function run(job: Job): Promise<void> {
  permit = new Permit(job.permit);
  outbox.mayAbridge = job.work.kind !== "command";
  disk.accept(job.changes);
  const status = await perform(job).finally(() => outbox.flush());
  send({ kind: "done", status, changes: disk.changes() });
}

addEventListener("message", ({ data: message }: MessageEvent<ToWorker>) => {
  if (message.kind === "start") {
    module = message.module;
    disk.bundle(message.library);
  } else if (message.kind === "line") {
    permit.doubt();
    takeLine?.(message.text);
  } else {
    run(message.job).catch((cause) => send({ kind: "broken", cause: String(cause) }));
  }
});
