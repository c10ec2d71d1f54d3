import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { adapters } from "@bridge-harness/claude-code";
import { connect } from "@bridge-harness/kit";
import { hosts } from "@bridge-harness/testing";
import type { AdapterUnderTest } from "@bridge-harness/testing/adapter";
import { cli } from "./chain.ts";

export const command = fileURLToPath(new URL("../../adapters/claude-code/dist/bin.js", import.meta.url));
export const doorbell = "You have unread mail. Get it with";

export const withSocket: AdapterUnderTest = {
  host: hosts.claude,
  adapter: adapters[0],
  cli,
  connect,
  showsImages: true,
  setup: (box) => box.run([process.execPath, command, "setup"]),
};

/** Claude Code has no switch for its inbox socket, so the server is kept from hearing of it. */
export const withoutSocket: AdapterUnderTest = {
  ...withSocket,
  adapter: { gaps: { ...adapters[0].gaps, interrupt: "It needs the inbox socket." } },
  doorbell,
  async setup(box) {
    const outcome = await withSocket.setup(box);
    const file = join(box.home, ".claude/skills/bridge-harness/.mcp.json");
    const { mcpServers } = JSON.parse(await readFile(file, "utf8"));
    const { command, args } = mcpServers.bridge;
    const bridge = { command: "env", args: ["-u", "CLAUDE_CODE_MESSAGING_SOCKET", command, ...args] };
    await box.write(file, { mcpServers: { bridge } });
    return outcome;
  },
};
