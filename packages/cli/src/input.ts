import { isUtf8 } from "node:buffer";
import { BridgeError } from "@bridge-harness/core";
import { type Command, InvalidArgumentError } from "commander";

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
  return decoded(Buffer.concat(chunks));
}

/** UTF-8, or the UTF-16 with a byte order mark that Windows programs write. */
function decoded(bytes: Buffer): string {
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
  const text = new TextDecoder(encoding).decode(bytes);
  if ((encoding || isUtf8(bytes)) && !text.includes("\0")) return text;
  const remedy = "For an image or another binary file, use --attach; convert other text with iconv.";
  throw new BridgeError("INVALID_INPUT", `standard input is not UTF-8 text. ${remedy}`);
}

/** The parser of a flag that may be given several times. */
export function repeatable(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

/** Commander keeps only the last value of a flag. This refuses a second one, in a command and all beneath it. */
export function refuseRepeatedFlags(command: Command): void {
  for (const option of command.options) {
    if (option.variadic || option.parseArg === repeatable) continue;
    const values = new Set<unknown>();
    command.on(`option:${option.name()}`, (value: unknown) => {
      if (values.add(value).size > 1)
        command.error(`error: option '${option.flags}' takes one value, and was given twice`);
    });
  }
  command.commands.forEach(refuseRepeatedFlags);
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
