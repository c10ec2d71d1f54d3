// The keeper: one process for each home, which ends when it has nothing to keep.
import { mkdirSync, rmSync } from "node:fs";
import { tryLock } from "@bridge-harness/broker-ws/server";
import { bridgeHome, KeyedQueue, messageOf } from "@bridge-harness/system";
import { runsInBackground } from "@bridge-harness/system/background";
import { keeperName } from "../contact.ts";
import { keeperFiles, logOf } from "../files.ts";
import { capLog, log } from "../log.ts";
import { type KeeperStatus, type Request, requestSchema } from "../protocol.ts";
import { release } from "../release.ts";
import { Charges } from "./charges.ts";

const roundEveryMs = 5000;

const { env } = process;
const files = keeperFiles(env);
mkdirSync(files.folder, { recursive: true, mode: 0o700 });
const lock = tryLock(files.lock);
if (!lock) {
  // The one that has it may be on its way out, so whoever waits for a keeper may start another.
  rmSync(files.starting, { force: true });
  process.exit();
}

const queue = new KeyedQueue();
const inTurn = <T>(work: () => Promise<T>): Promise<T> => queue.run([keeperName], work);
const roundSoon = (): void => void inTurn(round).catch((error: unknown) => log(messageOf(error)));
const charges = new Charges(roundSoon);
let timer: NodeJS.Timeout | undefined;

async function round(): Promise<void> {
  // Its home has been deleted, or it can no longer be found. What it keeps starts the next one, or ends too.
  if (!lock?.isIntact() || !isFindable()) process.exit();
  if (charges.all.length === 0) process.exit();
  await tend();
}

async function tend(): Promise<void> {
  let againMs = roundEveryMs;
  try {
    capLog(logOf(env, keeperName));
    againMs = Math.min(againMs, await charges.tend());
  } finally {
    clearTimeout(timer);
    timer = setTimeout(roundSoon, againMs);
  }
}

async function answer(request: Request): Promise<KeeperStatus> {
  if (request.op === "attend") charges.supply(request.supplies, request.asked ?? false);
  if (request.op === "keep") charges.keep(request.row, request.env);
  if (request.op === "drop") await charges.drop(request.name);
  if (request.op !== "status") await tend();
  return { pid: process.pid, version: release, processes: charges.all.map(({ status }) => status) };
}

for (const signal of ["SIGINT", "SIGTERM"]) {
  process.on(signal, () => inTurn(() => charges.stop().finally(() => process.exit())));
}
await charges.load();
const isFindable = await runsInBackground(bridgeHome(env), {
  name: keeperName,
  title: "the keeper",
  version: release,
  answer: (request) => inTurn(() => answer(requestSchema.parse(request))),
});
rmSync(files.starting, { force: true });
// Whoever started it is about to bring the keys.
timer = setTimeout(roundSoon, roundEveryMs);
