import { appendFileSync, mkdirSync, renameSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf } from "@bridge-harness/core";
import { printable } from "@bridge-harness/system";

export type Log = (event: string) => void;

const mostBytes = 1024 * 1024;

/** One line an event, in a file and one older file of a megabyte each. A full disk does not stop a worker. */
export function openLog(file: string): Log {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  return (event) => {
    try {
      if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > mostBytes) renameSync(file, `${file}.old`);
      appendFileSync(file, `${new Date().toISOString()} ${printable(event.replace(/\s+/g, " "))}\n`, { mode: 0o600 });
    } catch (error) {
      process.emitWarning(`Cannot write to ${file}: ${messageOf(error)}`);
    }
  };
}
