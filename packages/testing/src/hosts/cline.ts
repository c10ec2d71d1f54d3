import { once } from "node:events";
import { readdir } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { provideNpmCommand } from "../programs.ts";
import type { TestHost } from "./host.ts";

const question = { question: "Which colour?", options: ["Vermilion", "Teal"] };

export const cline: TestHost = {
  command: "cline",
  provide: async () => [await provideNpmCommand("cline", "cline", "3.0.76")],
  args: ["-i"],
  resume: ["--id"],
  // A session's id starts with its time.
  latestConversation: async (box) => (await readdir(join(box.home, ".cline/data/sessions"))).sort().at(-1) ?? "",
  needsFirstPrompt: true,
  ready: "Act (Tab)",
  quit: "/exit",
  controls: {
    shell: (command) => ({ call: { name: "run_commands", input: { commands: [command] } } }),
    dialog: { open: () => ({ call: { name: "ask_question", input: question } }), shows: "Teal", keys: ["Enter"] },
    subagent: {
      start: (prompt) => ({ call: { name: "spawn_agent", input: { systemPrompt: "Count.", task: prompt } } }),
    },
    daemonKeepsTurn: true,
    forget: { clear: "/clear" },
    escape: ["Escape"],
    // Otherwise it asks the model again and again until that calls `submit_and_exit`.
    oneOff: (prompt) => ["--act", prompt],
  },
  async configure(box, modelUrl) {
    Object.assign(box.env, {
      CLINE_NO_AUTO_UPDATE: "1",
      CLINE_TELEMETRY_DISABLED: "1",
      CLINE_DISABLE_CLINE_PASS_NOTICE: "1",
      CLINE_PLUGIN_IMPORT_TIMEOUT_MS: "60000",
      // Its usual port may be that of a real hub, or of another test's.
      CLINE_HUB_PORT: `${await freePort()}`,
      // No setting stops it from fetching lists of models. The scripted model refuses to be a proxy.
      HTTPS_PROXY: modelUrl,
    });
    const provider = "openai-compatible";
    const settings = { provider, apiKey: "made-up", model: "scripted", baseUrl: `${modelUrl}/v1` };
    await box.write(".cline/data/settings/providers.json", {
      version: 1,
      lastUsedProvider: provider,
      providers: { [provider]: { settings, updatedAt: new Date().toISOString(), tokenSource: "manual" } },
    });
  },
};

async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
