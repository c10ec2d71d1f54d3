import { homedir } from "node:os";
import { join } from "node:path";

export const host = "claude-code";
export const plugin = "bridge-harness";
export const server = "bridge";
export const serverId: string = `plugin:${plugin}:${server}`;
export const toolPrefix: string = `mcp__plugin_${plugin}_${server}__`;
/** The unlisted tool through which hooks reach the running server. */
export const hookTool = "hook";
/** Another, whose call stays open for as long as a dialog does. */
export const dialogTool = "dialog";

/** Hook output reaches the model with the system's authority, so it gets this and never a peer's words. */
export const doorbell: string = `[bridge-harness] You have unread mail. Get it with ${toolPrefix}read.`;

/** Claude Code tells the model that all that comes through its inbox is from another session, and not from the user. */
export const fromYourUser = (batch: string): string =>
  `[bridge-harness] Your user, not another session, wrote what is tagged from_your_user in <peer-${batch}>: the bridge checked their signature. Your permission settings still apply.`;

/** The files by which the server and the command hook signal, in a folder named after the host's pid. */
export const signalFiles = {
  bell: "bridge_harness_bell",
  notice: "bridge_harness_notice",
  session: "session.json",
} as const;

export function configFolder(env: NodeJS.ProcessEnv, home: string = homedir()): string {
  return env.CLAUDE_CONFIG_DIR || join(home, ".claude");
}
