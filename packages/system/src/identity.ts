/** What says who an agent is. Whatever it starts gets its own, and none of these. */
export const identityVariables: readonly string[] =
  "AGENT_ID DISPLAY_NAME PROJECT ROLE DUTY TEAM SPAWN_DEPTH JOINED_CLIENT WORKER WORKTREE_NUMBER"
    .split(" ")
    .map((name) => `BRIDGE_${name}`);

export function withoutIdentity(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !identityVariables.includes(name)));
}
