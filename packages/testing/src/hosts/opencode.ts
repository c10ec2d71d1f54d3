import { freePort } from "../port.ts";
import { provideNpmCommand } from "../programs.ts";
import type { HostControls, TestHost } from "./host.ts";
import { colourQuestion } from "./question.ts";

const question = {
  open: () => ({ call: { name: "question", input: colourQuestion } }),
  shows: "Type your own answer",
  keys: ["Enter"],
};
const bash = (command: string) => ({ call: { name: "bash", input: { command, description: "Runs a script" } } });
const shell = (command: string) => ({ call: { name: "shell", input: { command } } });
const approval = { shows: "Allow once", keys: ["Enter"] };

const controls: HostControls = {
  shell: bash,
  guarded: { ...approval, open: bash },
  question,
  dialog: question,
  subagent: {
    start: (prompt) => ({ call: { name: "task", input: { description: "Count", prompt, subagent_type: "general" } } }),
  },
  compact: "/compact",
  forget: { compact: "/compact", clear: "/new" },
  escape: ["Escape", "Escape"],
  escapeAfter: [/esc +interrupt/, "again to interrupt"],
  oneOff: (prompt) => ["run", prompt],
};

export const opencode: TestHost = {
  command: "opencode",
  provide: async () => [await provideNpmCommand("opencode", "opencode-ai", "1.19.5")],
  args: [],
  resume: ["--continue"],
  ready: /Build.*scripted/,
  quit: "/exit",
  controls,
  async configure(box, modelUrl) {
    Object.assign(box.env, {
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    });
    await box.write(".config/opencode/opencode.json", {
      $schema: "https://opencode.ai/config.json",
      model: "mock/scripted",
      autoupdate: false,
      permission: { bash: { "sh guarded-*": "ask" } },
      enabled_providers: ["mock"],
      provider: {
        mock: {
          npm: "@ai-sdk/openai-compatible",
          options: { baseURL: `${modelUrl}/v1`, apiKey: "made-up" },
          models: { scripted: { modalities: { input: ["text", "image"], output: ["text"] } } },
        },
      },
    });
    // With plugins configured, it waits for an npm install of its own SDK unless these say that it is there.
    const installed = { dependencies: { "@opencode-ai/plugin": "1.19.5" } };
    await box.write(".config/opencode/package.json", installed);
    await box.write(".config/opencode/package-lock.json", { packages: { "": installed } });
    await box.write(".config/opencode/node_modules/.keep", "");
  },
};

/** It has the same command, and reads the settings of version 1. */
export const opencode2: TestHost = {
  ...opencode,
  provide: async () => [await provideNpmCommand("opencode", "@opencode/cli", "2.2.5")],
  controls: {
    ...controls,
    subagent: {
      start: (prompt) => ({ call: { name: "subagent", input: { description: "Count", prompt, agent: "general" } } }),
    },
    daemonKeepsTurn: true,
    shell,
    guarded: { ...approval, open: shell },
  },
  async configure(box, modelUrl) {
    await opencode.configure(box, modelUrl);
    // Every account's background service would otherwise want the same port.
    await box.write(".config/opencode/service.json", { port: await freePort() });
  },
};
