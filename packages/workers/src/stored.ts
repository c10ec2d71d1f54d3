import { statSync } from "node:fs";
import { BridgeError } from "@bridge-harness/core";
import { readStored as readAnySize, saveFile } from "@bridge-harness/system/files";
import { type Format, toStored } from "@bridge-harness/system/json";

const mostBytes = 16 * 1024 * 1024;

/** Undefined if there is no such file. One that is damaged, too large or newer is refused, and never changed. */
export async function readStored<T>(file: string, schema: Format<T>["schema"]): Promise<T | undefined> {
  if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > mostBytes) throw tooLarge(file);
  return readAnySize({ schema }, file, "INVALID_STATE");
}

/** A crash leaves the old content or the new. Only this user can read it. */
export async function writeStored(file: string, value: object): Promise<void> {
  const text = toStored({}, value);
  if (Buffer.byteLength(text) > mostBytes) throw tooLarge(file);
  await saveFile(file, text);
}

function tooLarge(file: string): BridgeError {
  return new BridgeError("STATE_TOO_LARGE", `${file} may hold at most ${mostBytes} bytes. Start a new conversation.`);
}
