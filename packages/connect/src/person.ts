import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { bridgeHome, hasCode } from "@bridge-harness/system";

const machineIdFile = "/etc/machine-id";

/** The person at the terminal: one lasting identity for each home on each machine. */
export function personOf(env: NodeJS.ProcessEnv): { readonly id: string; readonly defaultName: string } {
  return { id: personId(bridgeHome(env)), defaultName: env.USER?.trim() || env.LOGNAME?.trim() || "human" };
}

/** A hostname can change, as a Mac's does with its network. So the id that it first gave is saved. */
function personId(home: string): string {
  const derived = `human-${digest(hostname(), home)}`;
  try {
    const folder = join(home, "person");
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const file = join(folder, placeOf(home));
    const saved = existsSync(file) && /^human-[\da-f]{8}\b/.exec(readFileSync(file, "utf8"))?.[0];
    if (saved) return saved;
    writeFileSync(file, `${derived}\n`);
  } catch (error) {
    if (!isUnwritable(error)) throw error;
  }
  return derived;
}

/** A broker on another machine needs no home that can be written to. */
export function isUnwritable(error: unknown): boolean {
  return ["EACCES", "EPERM", "EROFS", "ENOSPC", "ENOENT", "ENOTDIR", "EEXIST"].some((code) => hasCode(error, code));
}

/** Differs for a copy of the home, which has another inode, and on Linux for a home that two machines mount. */
function placeOf(home: string): string {
  const machine = existsSync(machineIdFile) ? readFileSync(machineIdFile, "utf8") : "";
  return digest(machine, realpathSync(home), `${statSync(home, { bigint: true }).ino}`);
}

function digest(...parts: string[]): string {
  return createHash("sha256").update(parts.join("\0")).digest("hex").slice(0, 8);
}
