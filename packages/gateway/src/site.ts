import { join } from "node:path";
import { bridgeHome, loadSettings, personOf, selectBroker } from "@bridge-harness/connect/internal";
import { type AgentOptions, agentName, BridgeError, messageOf } from "@bridge-harness/core/internal";
import { printable, quote } from "@bridge-harness/system";

/** How outside peers join. Unlike `connect`, it gives them no name, role or project of this process's own. */
export type Site = Pick<AgentOptions, "broker" | "limits" | "overseer" | "attachmentFolder">;

export function siteOf(env: NodeJS.ProcessEnv): Site {
  return {
    broker: selectBroker(env),
    limits: loadSettings(env).limits,
    overseer: personOf(env).id,
    attachmentFolder: join(bridgeHome(env), "attachments"),
  };
}

/** A name that is also safe as a file's, and that cannot pass for an address. */
export function plainName(what: string, typed: string): string {
  const name = agentName(typed);
  if (/^[a-z\d][\w-]{0,29}$/.test(name)) return name;
  throw new BridgeError("INVALID_INPUT", `${what} is ${quote(typed)}. Use up to 30 letters, digits, "_" or "-".`);
}

/** For a failure that no caller is waiting to hear of. */
export function report(error: unknown): void {
  console.error(`bridge-harness: ${printable(messageOf(error))}`);
}
