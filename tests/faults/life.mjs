// What every process of the run has: its script, the history, and a way onto the bridge.
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { BridgeError } from "@bridge-harness/core";
import { connect } from "@bridge-harness/kit";
import { recorder } from "./history.mjs";
import { seeded } from "./random.mjs";

export const script = JSON.parse(process.argv[2]);
export const record = recorder(script.history, { agent: script.id, life: script.life });
export const random = seeded(`${script.seed} ${script.id} ${script.life}`);

/** Resolves with undefined if the bridge refused. Any other failure ends the process, and so fails the run. */
export function attempt(work, fields) {
  return work.catch(async (error) => {
    if (!(error instanceof BridgeError)) throw error;
    record("refused", { ...fields, code: error.code, detail: error.message });
    await sleep(50);
  });
}

export async function forever(step) {
  for (;;) await attempt(step());
}

/** An earlier life that is frozen or cut off keeps the id for a while. */
export async function takeId(options) {
  for (;;) {
    const joined = await attempt(connect({ id: script.id, ...options }));
    if (joined?.self.id === script.id) return joined;
    await joined?.close();
    await sleep(joined ? 1000 : 100);
  }
}

/** A part of a broker with some of its methods replaced. Spreading it would lose those of a class. */
export function replacing(part, methods) {
  return new Proxy(part, { get: (_, name) => methods[name] ?? part[name]?.bind?.(part) ?? part[name] });
}

export function recordAccepted(key, { message, recipients }) {
  const named = (stored) => recipients.filter((each) => each.stored === stored).map((each) => each.id);
  record("accepted", { key, id: message.id, stored: named(true), full: named(false) });
}

/** Takes orders on standard input, until that ends. */
export async function obey(orders) {
  console.log("ready");
  for await (const order of createInterface(process.stdin)) void orders[order]();
  process.exit(0);
}
