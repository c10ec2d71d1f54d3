import { createHash, sign, verify } from "node:crypto";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { noProofs, type Proofs, type Statement } from "@bridge-harness/core/internal";
import { type HostShell, inAgentShell } from "@bridge-harness/shell";
import { BridgeError, bridgeHome } from "@bridge-harness/system";
import { saveFileSync } from "@bridge-harness/system/files";
import { isUnwritable } from "./person.ts";
import { ownKey, trustedKeys } from "./person-keys.ts";

const dayMs = 24 * 60 * 60 * 1000;

/** Verifies, and cannot prove. The keys are read each time, so a machine that is revoked is refused at once. */
export function proofsOf(env: NodeJS.ProcessEnv): Proofs {
  // One folder for each day of expiry, so that clearing up lists few names.
  const spent = join(bridgeHome(env), "person", "spent");
  const markOf = (statement: Statement, until: number): string =>
    join(spent, `${Math.ceil(until / dayMs)}`, createHash("sha256").update(bytesOf(statement)).digest("hex"));
  return {
    ...noProofs,
    verify: (statement, proof) =>
      proof !== undefined &&
      trustedKeys(env).some((key) => verify(null, bytesOf(statement), key, Buffer.from(proof, "base64url"))),
    isSpent: (statement, until) => existsSync(markOf(statement, until)),
    spend(statement, until) {
      saveFileSync(markOf(statement, until), "", { fsync: false });
      const past = readdirSync(spent).filter((day) => Number(day) < Date.now() / dayMs - 1);
      for (const day of past) rmSync(join(spent, day), { recursive: true, force: true });
    },
  };
}

/** Proves too. Rejects with `NOT_ALLOWED` in the shell of an agent or a check. */
export async function personsProofs(env: NodeJS.ProcessEnv, hostShells?: readonly HostShell[]): Promise<Proofs> {
  if (!(await inAgentShell(env, hostShells))) return provingFor(env);
  throw new BridgeError("NOT_ALLOWED", "only a person may do this, and this is an agent's shell. Ask your user.");
}

/** For a caller that has made sure that it acts for the person. */
export function provingFor(env: NodeJS.ProcessEnv): Proofs {
  return {
    ...proofsOf(env),
    get canProve() {
      try {
        ownKey(env);
        return true;
      } catch (error) {
        if (isUnwritable(error)) return false;
        throw error;
      }
    },
    prove: (statement) => sign(null, bytesOf(statement), ownKey(env)).toString("base64url"),
  };
}

/** The same for a value and for what a schema makes of its JSON, whose keys may be in another order. */
function bytesOf(statement: Statement): Buffer {
  const inOrder = (_key: string, value: unknown): unknown =>
    typeof value === "object" && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return Buffer.from(JSON.stringify(["bridge-harness person 1", ...statement], inOrder));
}
