import { BridgeError } from "@bridge-harness/system";

/** One word of a shell command, of which the shell expands and runs nothing. */
export function literal(text: string): string {
  if (text.includes("\0")) throw new BridgeError("INVALID_INPUT", "a program cannot be given a NUL. Remove it.");
  return `'${text.replaceAll("'", "'\\''")}'`;
}
