// In line mode the terminal itself echoes, so an echo does not show that the program is reading.
import { spawnSync } from "node:child_process";
import { closeSync, constants, openSync, readSync } from "node:fs";
import { hasCode } from "@bridge-harness/system";

/** Hands half a line to the program. At the start of a line it ends the input. */
export const flushKey = "\x04";

/** `terminal` is a descriptor of the program's side. */
export function isInLineMode(terminal: number): boolean {
  const { stdout } = spawnSync("stty", ["-a"], { stdio: [terminal, "pipe", "ignore"], encoding: "utf8" });
  return /(?:^|\s)icanon\b/.test(stdout ?? "");
}

/** Removes the lines that the program has not read from its terminal. Gives the keys that would type each again. */
export function takeUnread(path: string): Buffer[] {
  const terminal = openSync(path, constants.O_RDONLY | constants.O_NOCTTY | constants.O_NONBLOCK);
  const lines: Buffer[] = [];
  try {
    // A terminal that has hung up reads as empty for ever, and none holds more lines than this.
    while (lines.length < 4096) {
      const buffer = Buffer.allocUnsafe(4096);
      const line = buffer.subarray(0, readSync(terminal, buffer));
      lines.push(line.at(-1) === 0x0a ? line : Buffer.concat([line, Buffer.from(flushKey)]));
    }
  } catch (error) {
    if (!hasCode(error, "EAGAIN") && !hasCode(error, "EIO")) throw error;
  } finally {
    closeSync(terminal);
  }
  return lines;
}
