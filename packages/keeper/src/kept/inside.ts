// For the module that is kept.
import { saveFileSync } from "@bridge-harness/system/files";
import { keptVariable } from "../environment.ts";
import { finishedMark } from "../files.ts";

/** The preload may be of another copy of this package than the module imports. */
const busy = Symbol.for("bridge-harness.busy");

/** Ends this process for good: it leaves the table. After any other ending it is started again. */
export function finish(): never {
  const name = process.env[keptVariable];
  if (name) saveFileSync(finishedMark(process.env, name), "", { fsync: false });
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
