import { type BrokerVariables, bridgeHome } from "@bridge-harness/connect";
import { BridgeError } from "@bridge-harness/core";
import type { InstalledHost } from "@bridge-harness/install/internal";
import { quote } from "@bridge-harness/system";
import { join as shellWords } from "shlex";

/** What says who an agent is. A new one gets its own, and none of its spawner's. */
const identityVariables = ["AGENT_ID", "DISPLAY_NAME", "PROJECT", "ROLE", "SPAWN_DEPTH", "JOINED_CLIENT", "WORKER"].map(
  (name) => `BRIDGE_${name}`,
);

/** The host, with the command that `setup` recorded for it. A caller can add only a model to that. */
export async function launchOf(
  typed: string,
  env: NodeJS.ProcessEnv,
): Promise<{ host: InstalledHost; argv: readonly string[] }> {
  const { installedHosts } = await import("@bridge-harness/install/internal");
  const wanted = typed.trim().toLowerCase().replace(/\s+/g, "-");
  const hosts = (await installedHosts(env)).filter(({ launch }) => launch);
  const found = hosts.find(({ name, aliases }) => name === wanted || aliases.includes(wanted));
  if (found?.launch) return { host: found, argv: found.launch };
  const known = [...new Set(hosts.map(({ name }) => name))].join(", ") || "none";
  throw new BridgeError(
    "UNKNOWN_HOST",
    `${quote(typed)} is not set up to be spawned (set up: ${known}). A person can run \`bridge-harness setup HOST\`.`,
  );
}

/** A model's name goes on the host's command line, where it must never be taken for a flag. */
export function checkedModel(typed: string | undefined): string | undefined {
  const model = typed?.trim();
  if (!model || /^\w[\w./:@+[\]-]{0,199}$/.test(model)) return model || undefined;
  throw new BridgeError(
    "INVALID_INPUT",
    `${quote(model)} is no model's name. Write it as the host's --model takes it.`,
  );
}

/** The spawner's way to the broker, with the new agent's identity. `undefined` unsets. */
export function paneVariables(
  env: NodeJS.ProcessEnv,
  identity: Record<string, string>,
): Record<string, string | undefined> {
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => name.startsWith("BRIDGE_"))),
    ...Object.fromEntries(identityVariables.map((name) => [name, undefined])),
    BRIDGE_HOME: bridgeHome(env),
    ...identity,
  };
}

/** For a person to paste into a shell. A model reads it too, so it leaves secrets to that shell's environment. */
export function pasteCommand(
  cwd: string,
  argv: readonly string[],
  variables: Record<string, string | undefined>,
  declared: BrokerVariables,
): string {
  const isSecret = (name: string, value: string): boolean =>
    declared[name] === "secret" || /TOKEN|PASSWORD/.test(name) || (name.endsWith("URL") && /[@?]/.test(value));
  const assignments = Object.entries(variables).flatMap(([name, value]) =>
    !value || isSecret(name, value) ? [] : `${name}=${value}`,
  );
  return `${shellWords(["cd", cwd])} && ${shellWords(["env", ...assignments, ...argv])}`;
}
