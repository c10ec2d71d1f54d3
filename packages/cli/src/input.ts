import { BridgeError } from "@bridge-harness/core";
import { InvalidArgumentError } from "commander";

/** The words of a command, or standard input if they are just `-`. Input past `mostBytes` is not waited for. */
export async function textOf(words: readonly string[], mostBytes: number): Promise<string> {
  if (words.length !== 1 || words[0] !== "-") return words.join(" ");
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > mostBytes) {
      throw new BridgeError(
        "MESSAGE_TOO_LARGE",
        `standard input is over the limit of ${mostBytes} bytes (limits.messageBytes).`,
      );
    }
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

export function positiveNumber(text: string): number {
  const value = Number(text);
  if (value > 0 && Number.isFinite(value)) return value;
  throw new InvalidArgumentError("It must be a number above 0.");
}

export function jsonValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InvalidArgumentError("It must be JSON.");
  }
}

/** Fires at Ctrl-C or SIGTERM, so that the command can finish cleanly. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => controller.abort());
  return controller.signal;
}
