// The keeper: one process for each home, which ends when it has nothing to keep and nothing to watch.
import { mkdirSync, rmSync } from "node:fs";
import type { Socket } from "node:net";
import { setFlagsFromString } from "node:v8";
import { tryLock } from "@bridge-harness/broker-ws/lock";
import { bridgeHome, KeyedQueue, messageOf, within } from "@bridge-harness/system";
import { runsInBackground } from "@bridge-harness/system/background";
import { keeperName } from "../contact.ts";
import { watchVariables } from "../environment.ts";
import { keeperFiles, logOf } from "../files.ts";
import { capLog, log } from "../log.ts";
import { type KeeperStatus, type Request, requestSchema } from "../protocol.ts";
import { release } from "../release.ts";
import { hasTicket } from "../tickets.ts";
import { Charges } from "./charges.ts";
import { Watches } from "./watches.ts";

const roundEveryMs = 5000;
/** A command waits for the needs to be shown, but not for a broker that is away. */
const raisePatienceMs = 3000;

// It runs for days and mostly sleeps, so it is better small than fast.
for (const flag of ["--optimize-for-size", "--no-opt", "--semi-space-growth-factor=1"]) setFlagsFromString(flag);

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
const watches = new Watches(() => charges.statuses.length > 0);
let timer: NodeJS.Timeout | undefined;

async function round(): Promise<void> {
  // Its home has been deleted, or it can no longer be found. What it keeps starts the next one, or ends too.
  if (!lock?.isIntact() || !isFindable()) process.exit();
  if (charges.statuses.length === 0 && watches.all.length === 0) process.exit();
  await tend();
  void watches.raise(charges.needs);
}

async function tend(): Promise<void> {
  let againMs = roundEveryMs;
  try {
    againMs = Math.min(againMs, await charges.tend());
    capLog(logOf(env, keeperName));
  } finally {
    clearTimeout(timer);
    timer = setTimeout(roundSoon, againMs);
  }
}

async function carryOut(request: Request, caller: Socket): Promise<void> {
  if ("watch" in request) watches.add(request.watch, caller);
  if (request.op === "attend") charges.supply(request.supplies, request.asked ?? false);
  if (request.op === "keep") charges.keep(request.row, request.env, request.restart ?? false);
  if (request.op === "drop") await charges.drop(request.name);
  if (request.op === "renew") charges.renew(request.modules);
  if (request.op === "leave") await watches.close().finally(() => process.exit());
  await tend();
}

async function answer(given: unknown, caller: Socket): Promise<KeeperStatus> {
  const request = requestSchema.parse(given);
  if (request.op !== "status") {
    if (!hasTicket(env, given)) throw new Error("only a process that can write to its home may ask that");
    await inTurn(() => carryOut(request, caller));
    await within(raisePatienceMs, watches.raise(charges.needs));
  }
  return { pid: process.pid, version: release, processes: charges.statuses };
}

for (const signal of ["SIGINT", "SIGTERM"]) {
  process.on(signal, () => inTurn(() => Promise.all([charges.stop(), watches.close()]).finally(() => process.exit())));
}
await charges.load();
const isFindable = await runsInBackground(bridgeHome(env), {
  name: keeperName,
  title: "the keeper",
  version: release,
  answer,
});
rmSync(files.starting, { force: true });
watches.add(watchVariables(env));
// Whoever started it is about to bring the keys.
timer = setTimeout(roundSoon, roundEveryMs);
