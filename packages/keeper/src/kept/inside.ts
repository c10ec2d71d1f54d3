// For the module that is kept.

import { bridgeHome } from "@bridge-harness/system";
import { runsInBackground } from "@bridge-harness/system/background";
import { saveFileSync } from "@bridge-harness/system/files";
import { finishedMark } from "../files.ts";
import { release } from "../release.ts";

/** The preload may be of another copy of this package than the module imports. */
const busy = Symbol.for("bridge-harness.busy");
export const keptAs: symbol = Symbol.for("bridge-harness.kept");

/** Ends this process for good: it leaves the table. After any other ending it is started again. */
export function finish(): never {
  const name: unknown = Reflect.get(globalThis, keptAs);
  if (typeof name === "string") saveFileSync(finishedMark(process.env, name), "", { fsync: false });
  process.exit(0);
}

/** A newer version replaces this process, with `SIGTERM`, only while `isBusy` gives false. Default: at once. */
export function busyWhile(isBusy: () => boolean | Promise<boolean>): void {
  Reflect.set(globalThis, busy, isBusy);
}

export async function isBusy(): Promise<boolean> {
  const ask: unknown = Reflect.get(globalThis, busy);
  return typeof ask === "function" && Boolean(await ask());
}

/** For a module that a person may also run in a terminal: there too, other commands can find it and stop it. */
export async function stoppable(title: string): Promise<void> {
  if (!Reflect.has(globalThis, keptAs)) await runsInBackground(bridgeHome(process.env), { title, version: release });
}
