import { type BrokerVariables, bridgeHome } from "@bridge-harness/connect/internal";
import { hostEnvironment } from "@bridge-harness/shell";
import { identityVariables, outsideRepository } from "@bridge-harness/system";
import type { PaneRequest } from "@bridge-harness/terminal";
import { join as shellWords } from "shlex";
import type { StartRequest } from "./request.ts";

/** A member's `env`: the values that the team file gives, and those that it takes from the person, which may be secret. */
export function declaredVariables(
  declared: readonly string[] = [],
  env: NodeJS.ProcessEnv,
): { readonly given: Record<string, string>; readonly passed: Record<string, string> } {
  const given: Record<string, string> = {};
  const passed: Record<string, string> = {};
  for (const entry of declared) {
    const [name = "", ...value] = entry.split("=");
    if (value.length > 0) given[name] = value.join("=");
    else if (env[name] !== undefined) passed[name] = env[name];
  }
  return { given, passed };
}

/** A pane gets the variables of the person's shell, or those that the spawning agent's own host was started with. */
export async function spawnersVariables(
  env: NodeJS.ProcessEnv,
  { membership }: StartRequest,
): Promise<Pick<PaneRequest, "environment" | "inherited">> {
  const ofHost = membership ? undefined : await hostEnvironment(env);
  return ofHost
    ? { inherited: { ...outsideRepository(ofHost), PATH: env.PATH } }
    : { environment: outsideRepository(env) };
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
