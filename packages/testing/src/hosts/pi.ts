import { provideBun, provideNode22, provideNpmCommand } from "../programs.ts";
import { callBridge, type HostControls, type TestHost } from "./host.ts";

const retry = { maxRetries: 1, baseDelayMs: 10 };

/** Otherwise a short conversation has nothing to summarize. */
const compaction = { keepRecentTokens: 1, methodOrder: ["soft"] };

const controls: HostControls = {
  shell: (command) => ({ call: { name: "bash", input: { command } } }),
  forget: { compact: "/compact", clear: "/new" },
  escape: ["Escape"],
  oneOff: (prompt) => ["-p", prompt],
};

const question = { id: "colour", question: "Which colour?", options: [{ label: "Red" }, { label: "Blue" }] };

function models(modelUrl: string): object {
  const mock = {
    baseUrl: `${modelUrl}/v1`,
    api: "openai-completions",
    apiKey: "made-up",
    models: [{ id: "scripted", input: ["text", "image"] }],
  };
  return { providers: { mock } };
}

export const pi: TestHost = {
  command: "pi",
  provide: () => Promise.all([provideNode22(), provideNpmCommand("pi", "@earendil-works/pi-coding-agent", "1.10.0")]),
  args: [],
  resume: ["--continue"],
  ready: /scripted/,
  quit: "/quit",
  controls: {
    ...controls,
    compact: "/compact",
    // Pi's only dialogs are those of its extensions.
    dialog: {
      open: (request) => callBridge(request, "spawn_agent", { tool: "pi", name: "declined", task: "Wait." }),
      shows: /as "declined", with the task.*\bYes\b.*\bNo\b/s,
      keys: ["Down", "Enter"],
    },
  },
  async configure(box, modelUrl) {
    box.env.PI_OFFLINE = "1";
    await box.write(".pi/agent/models.json", models(modelUrl));
    await box.write(".pi/agent/settings.json", {
      defaultProvider: "mock",
      defaultModel: "scripted",
      retry,
      compaction,
    });
  },
};

export const omp: TestHost = {
  command: "omp",
  provide: () => Promise.all([provideBun(), provideNpmCommand("omp", "@oh-my-pi/pi-coding-agent", "18.2.3")]),
  args: ["--no-title"],
  resume: ["--continue"],
  ready: /scripted/,
  quit: "/exit",
  controls: {
    ...controls,
    subagent: {
      start: (prompt) => ({
        call: {
          name: "task",
          input: { context: "A test.", tasks: [{ name: "Counter", agent: "task", task: prompt }] },
        },
      }),
      answer: { call: { name: "yield", input: { data: "Many." } } },
      report: "<task-result",
    },
    dialog: {
      open: () => ({ call: { name: "ask", input: { questions: [question] } } }),
      shows: /type your own/,
      keys: ["Enter"],
    },
  },
  async configure(box, modelUrl) {
    await box.addCommand("bun", [await provideBun()]);
    // JSON is YAML.
    await box.write(".omp/agent/models.yml", models(modelUrl));
    await box.write(".omp/agent/config.yml", {
      modelRoles: { default: "mock/scripted" },
      retry,
      compaction,
      startup: { setupWizard: false, checkUpdate: false },
      // It would otherwise look for model servers on this machine's usual ports.
      disabledProviders: ["ollama", "llama.cpp", "lm-studio"],
    });
  },
};
