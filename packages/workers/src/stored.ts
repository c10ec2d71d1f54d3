import { mkdir, open } from "node:fs/promises";
import { dirname } from "node:path";
import { BridgeError } from "@bridge-harness/core";
import { hasCode } from "@bridge-harness/system";
import { checkNesting } from "@bridge-harness/system/json";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod/mini";

const version = 1;
const mostBytes = 16 * 1024 * 1024;
const versioned = z.object({ version: z.int() });

/** Undefined if there is no such file. One that is damaged, too large or newer is refused, and never changed. */
export async function readStored<T>(file: string, parse: (json: unknown) => T): Promise<T | undefined> {
  const handle = await open(file).catch((error: unknown) => {
    if (!hasCode(error, "ENOENT")) throw error;
  });
  if (!handle) return undefined;
  try {
    if ((await handle.stat()).size > mostBytes) throw tooLarge(file);
    const text = (await handle.readFile("utf8")).trim();
    checkNesting(text, file, "INVALID_STATE");
    const json: unknown = JSON.parse(text);
    if (versioned.parse(json).version <= version) return parse(json);
    throw new BridgeError("UNSUPPORTED_VERSION", `${file} was written by a newer bridge-harness. Upgrade this one.`);
  } catch (cause) {
    if (cause instanceof BridgeError) throw cause;
    const where = cause instanceof z.core.$ZodError ? `at "${cause.issues[0]?.path.join(".")}"` : "as JSON";
    throw new BridgeError("INVALID_STATE", `${file} cannot be read ${where}. Repair or remove it.`, { cause });
  } finally {
    await handle.close();
  }
}

/** A crash leaves the old content or the new. Only this user can read it. */
export async function writeStored(file: string, value: object): Promise<void> {
  const text = `${JSON.stringify({ version, ...value }, null, 2)}\n`;
  if (Buffer.byteLength(text) > mostBytes) throw tooLarge(file);
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await writeFileAtomic(file, text, { mode: 0o600 });
}

function tooLarge(file: string): BridgeError {
  return new BridgeError("STATE_TOO_LARGE", `${file} may hold at most ${mostBytes} bytes. Start a new conversation.`);
}
