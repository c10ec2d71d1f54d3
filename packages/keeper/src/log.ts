import { closeSync, copyFileSync, mkdirSync, openSync, statSync, truncateSync } from "node:fs";
import { dirname } from "node:path";

const mostBytes = 1024 * 1024;

/** Lends `start` the open log, to be a new process's output. */
export async function withLog<T>(file: string, start: (log: number) => Promise<T>): Promise<T> {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  capLog(file);
  const log = openSync(file, "a", 0o600);
  return start(log).finally(() => closeSync(log));
}

/** Past a megabyte, a log becomes `FILE.old`. It is emptied in place, since its process has it open. */
export function capLog(file: string): void {
  if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) <= mostBytes) return;
  copyFileSync(file, `${file}.old`);
  truncateSync(file);
}

/** A line in this process's own log. */
export function log(text: string): void {
  console.error(`${new Date().toISOString()} ${text}`);
}
