// The detached daemon. It tells its starter how the start went in one line of standard output.
import { closeSync, writeSync } from "node:fs";
import { parseArgs } from "node:util";
import { BridgeError, messageOf } from "@bridge-harness/core";
import { hasCode } from "@bridge-harness/system";
import { startDaemon } from "./daemon/daemon.ts";

function report(outcome: object): void {
  try {
    writeSync(1, `${JSON.stringify(outcome)}\n`);
  } catch (error) {
    // The starter is gone. Others still need the daemon.
    if (!hasCode(error, "EPIPE")) throw error;
  }
  closeSync(1);
}

const { values } = parseArgs({ options: { "no-sync": { type: "boolean" }, "idle-minutes": { type: "string" } } });
try {
  const idleMinutes = Number(values["idle-minutes"] ?? 30);
  const daemon = await startDaemon({ home: process.cwd(), sync: !values["no-sync"], idleMinutes });
  report({ started: daemon !== undefined });
  for (const signal of ["SIGTERM", "SIGINT"]) process.once(signal, () => void daemon?.stop());
  await daemon?.stopped;
} catch (error) {
  const known = error instanceof BridgeError;
  const detail = known ? error.detail : `the embedded broker cannot start: ${messageOf(error)}`;
  report({ code: known ? error.code : "BROKER_REFUSED", detail });
  process.exitCode = 1;
}
