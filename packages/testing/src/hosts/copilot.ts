import { execFile } from "node:child_process";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { installOnce, provideNpmCommand } from "../programs.ts";
import type { TestHost } from "./host.ts";

const version = "1.0.102";
const offline = { COPILOT_OFFLINE: "true", COPILOT_AUTO_UPDATE: "false" };
const shell = (command: string) => ({ call: { name: "bash", input: { command, description: "Runs a script" } } });
const approval = { shows: "No, and tell Copilot", keys: ["Enter"] };

const provideCopilot = () => provideNpmCommand("copilot", "@github/copilot", version);

/** On its first run it unpacks 235 MB, which every sandbox shares. */
function provideUnpacked(): Promise<string> {
  return installOnce(`copilot-${version}-unpacked`, async (folder) => {
    const env = { ...offline, HOME: folder, COPILOT_PKG_CACHE_HOME: folder, PATH: dirname(process.execPath) };
    await promisify(execFile)(await provideCopilot(), ["--help"], { env, cwd: folder });
  });
}

export const copilot: TestHost = {
  command: "copilot",
  async provide() {
    await provideUnpacked();
    return [await provideCopilot()];
  },
  args: [],
  resume: ["--continue"],
  ready: "? help",
  quit: "/exit",
  controls: {
    shell,
    approval,
    guarded: { ...approval, open: shell },
    dialog: { ...approval, open: () => shell("touch allowed") },
    subagent: {
      start: (prompt) => ({
        call: { name: "task", input: { name: "count", description: "Count", prompt, agent_type: "explore" } },
      }),
    },
    compact: "/compact",
    // Esc has to be pressed twice in quick succession, which a loaded machine cannot promise.
    forget: { compact: "/compact", clear: "/clear" },
    escape: ["C-c"],
    oneOff: (prompt) => ["-p", prompt],
  },
  async configure(box, modelUrl) {
    Object.assign(box.env, offline, {
      COPILOT_PKG_CACHE_HOME: await provideUnpacked(),
      COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
      COPILOT_PROVIDER_API_KEY: "made-up",
      COPILOT_MODEL: "scripted",
    });
    await box.write(".copilot/config.json", { trustedFolders: [box.cwd], appTipShown: true });
    await box.write(".copilot/settings.json", { banner: "never", showTipsOnStartup: false });
  },
};
