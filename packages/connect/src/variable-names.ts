import { wordsOf } from "@bridge-harness/system/json";

/** What says who an agent is. Whatever it starts gets its own, and none of these. */
export const identityVariables: readonly string[] =
  "AGENT_ID DISPLAY_NAME PROJECT ROLE DUTY TEAM SPAWN_DEPTH JOINED_CLIENT WORKER WORKTREE_NUMBER"
    .split(" ")
    .map((name) => `BRIDGE_${name}`);

/** The variable that a key of the settings' `broker` section stands for: `BRIDGE_TLS_CA` for `tlsCa`. */
export function variableFor(key: string): string {
  const words = wordsOf(key);
  return words === "NAME" ? "BRIDGE_BROKER" : `BRIDGE_${words}`;
}

/** The key under which a variable is saved. */
export function keyFor(variable: string): string {
  return variable
    .replace(/^BRIDGE_/, "")
    .toLowerCase()
    .replace(/(?<=[a-z])_([a-z])(?=[a-z])/g, (_, letter: string) => letter.toUpperCase());
}
