import { createPrivateKey, createPublicKey, generateKeyPairSync, type KeyObject, randomUUID } from "node:crypto";
import { existsSync, linkSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { BridgeError, bridgeHome, hasCode } from "@bridge-harness/system";
import { readIfThere, saveFileSync } from "@bridge-harness/system/files";
import { type Format, fromStored, toStored } from "@bridge-harness/system/json";
import * as z from "zod/mini";

/** Another home of the same person, whose proofs count in this one. */
export interface Machine {
  readonly name: string;
  /** As {@link publicKeyOf} gives it. */
  readonly key: string;
  readonly since: number;
}

const prefix = "ed25519:";
const keyPattern = /^ed25519:[\w-]{43}$/;
const machinesFormat: Format<{ machines: Machine[] }> = {
  schema: z.object({
    machines: z.array(z.object({ name: z.string(), key: z.string().check(z.regex(keyPattern)), since: z.number() })),
  }),
};

/** Its name and its PEM form are each enough for the guards to keep it from models. */
const keyFile = (env: NodeJS.ProcessEnv): string => join(bridgeHome(env), "person", "person.key");
const machinesFile = (env: NodeJS.ProcessEnv): string => join(bridgeHome(env), "person", "machines.json");

/** Made at first use. */
export function ownKey(env: NodeJS.ProcessEnv): KeyObject {
  const file = keyFile(env);
  if (!existsSync(file)) createKey(file);
  const pem = readFileSync(file, "utf8");
  try {
    return createPrivateKey(pem);
  } catch (cause) {
    throw new BridgeError("UNUSABLE_FILE", `${file} is damaged. Restore it, or remove it.`, { cause });
  }
}

/** Of two commands that make one at once, both end up with the first one's. */
function createKey(file: string): void {
  const draft = `${file}.${randomUUID()}`;
  saveFileSync(draft, generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }));
  try {
    linkSync(draft, file);
  } catch (error) {
    if (!hasCode(error, "EEXIST")) throw error;
  } finally {
    rmSync(draft);
  }
}

/** What another home is told, to trust this one. It is no secret. */
export function publicKeyOf(env: NodeJS.ProcessEnv): string {
  return `${prefix}${createPublicKey(ownKey(env)).export({ format: "jwk" }).x}`;
}

export function isPublicKey(text: string): boolean {
  return keyPattern.test(text);
}

export function trustedMachines(env: NodeJS.ProcessEnv): Machine[] {
  const text = readIfThere(machinesFile(env));
  return text === undefined ? [] : fromStored(machinesFormat, text, machinesFile(env)).machines;
}

export function saveMachines(env: NodeJS.ProcessEnv, machines: readonly Machine[]): void {
  saveFileSync(machinesFile(env), toStored(machinesFormat, { machines }));
}

/** A file that cannot be read vouches for nobody, and must not stop an agent's mail. The person's commands report it. */
export function trustedKeys(env: NodeJS.ProcessEnv): KeyObject[] {
  const own = (): KeyObject[] => [createPublicKey(readFileSync(keyFile(env), "utf8"))];
  const others = (): KeyObject[] =>
    trustedMachines(env).map(({ key }) =>
      createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x: key.slice(prefix.length) } }),
    );
  return [own, others].flatMap((read) => {
    try {
      return read();
    } catch {
      return [];
    }
  });
}
