// The browsers that the person has paired. Each is a file, so a command and the server never overwrite each other's change.
import { createHash, randomBytes } from "node:crypto";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { bridgeHome } from "@bridge-harness/system";
import { readIfThere, saveFileSync } from "@bridge-harness/system/files";
import { type Format, fromStored, toStored } from "@bridge-harness/system/json";
import * as z from "zod/mini";

export interface Pairing {
  readonly name: string;
  readonly since: number;
}

export const invitationMinutes = 5;

const pairingFormat: Format<Pairing> = { schema: z.object({ name: z.string(), since: z.number() }) };
const invitationFormat: Format<{ name: string; digest: string; until: number }> = {
  schema: z.object({ name: z.string(), digest: z.string(), until: z.number() }),
};

const newSecret = (bytes: number): string => randomBytes(bytes).toString("base64url");
/** Only digests are stored, so reading the home lets nobody in. */
const digestOf = (secret: string): string => createHash("sha256").update(secret).digest("hex");

export class Pairings {
  readonly #folder: string;
  readonly #invitation: string;

  constructor(env: NodeJS.ProcessEnv) {
    this.#folder = join(bridgeHome(env), "dashboard", "paired");
    this.#invitation = join(bridgeHome(env), "dashboard", "invitation.json");
  }

  /** A code that pairs one browser under this name, and soon. It replaces any earlier code. */
  invite(name: string): string {
    const code = newSecret(16);
    const until = Date.now() + invitationMinutes * 60_000;
    saveFileSync(this.#invitation, toStored(invitationFormat, { name, digest: digestOf(code), until }));
    return code;
  }

  /** Uses up the code, and gives the browser's lasting token. Undefined if the code is wrong, used or too old. */
  redeem(code: string): string | undefined {
    const invitation = read(invitationFormat, this.#invitation);
    if (invitation?.digest !== digestOf(code) || Date.now() > invitation.until) return undefined;
    rmSync(this.#invitation);
    const token = newSecret(32);
    saveFileSync(this.#fileOf(token), toStored(pairingFormat, { name: invitation.name, since: Date.now() }));
    return token;
  }

  has(token: string): boolean {
    return existsSync(this.#fileOf(token));
  }

  list(): Pairing[] {
    return this.#files().flatMap((file) => read(pairingFormat, file) ?? []);
  }

  /** Ends the pairing of that name, and a code for it that is still unused. False if there was neither. */
  revoke(isIt: (name: string) => boolean): boolean {
    const files = [...this.#files(), this.#invitation].filter((file) => {
      const found = read({ schema: z.object({ name: z.string() }) }, file);
      return found && isIt(found.name);
    });
    for (const file of files) rmSync(file, { force: true });
    return files.length > 0;
  }

  #fileOf(token: string): string {
    return join(this.#folder, `${digestOf(token)}.json`);
  }

  #files(): string[] {
    const names = existsSync(this.#folder) ? readdirSync(this.#folder) : [];
    return names.filter((name) => name.endsWith(".json")).map((name) => join(this.#folder, name));
  }
}

function read<T>(format: Format<T>, file: string): T | undefined {
  const text = readIfThere(file);
  return text === undefined ? undefined : fromStored(format, text, file);
}
