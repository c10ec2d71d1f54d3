import { closeSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { BridgeError, messageOf } from "@bridge-harness/core";
import { printable } from "@bridge-harness/system";

/** A file that gets every byte that a wrapped program prints, after whatever it already holds. */
export interface Log {
  write(bytes: Buffer): void;
  /** Adds a line of the wrapper's own. */
  note(text: string): void;
}

export const notePrefix = "[bridge-harness] ";
export const startedNote = "started at ";

/** Only this user can read a new one, since it shows mail. If writing fails, the log ends and the program goes on. */
export function openLog(path: string): Log {
  let file: number | undefined;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    file = openSync(path, "a", 0o600);
  } catch (cause) {
    throw new BridgeError("INVALID_INPUT", `cannot write the log (${messageOf(cause)}). Choose another.`, { cause });
  }
  function write(bytes: Buffer): void {
    if (file === undefined) return;
    try {
      writeFileSync(file, bytes);
    } catch (error) {
      closeSync(file);
      file = undefined;
      process.stderr.write(`\r\n${notePrefix}The log ends here: ${printable(messageOf(error))}\r\n`);
    }
  }
  return { write, note: (text) => write(Buffer.from(`\r\n${notePrefix}${printable(text)}\r\n`)) };
}
