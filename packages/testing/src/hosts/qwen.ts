import { provideNode22, provideNpmCommand } from "../programs.ts";
import type { TestHost } from "./host.ts";
import { colourQuestion } from "./question.ts";

const shell = (command: string) => ({ call: { name: "run_shell_command", input: { command } } });
const approval = { shows: "allow once", keys: ["Enter"] };

export const qwen: TestHost = {
  command: "qwen",
  provide: () => Promise.all([provideNode22(), provideNpmCommand("qwen", "@qwen-code/qwen-code", "0.24.4")]),
  args: [],
  resume: ["--continue"],
  ready: "Type your message",
  quit: "/quit",
  controls: {
    shell,
    approval,
    guarded: { ...approval, open: shell },
    dialog: { ...approval, open: () => shell("touch allowed") },
    subagent: {
      start: (prompt) => ({
        call: { name: "agent", input: { description: "Count", prompt, subagent_type: "general-purpose" } },
      }),
      approval,
      report: "<task-notification>",
    },
    compact: "/compress",
    question: {
      open: () => ({ call: { name: "ask_user_question", input: colourQuestion } }),
      shows: "1. Red",
      keys: ["Enter"],
    },
    forget: { compact: "/compress", clear: "/clear" },
    escape: ["Escape"],
    oneOff: (prompt) => ["-p", prompt],
  },
  async configure(box, modelUrl) {
    Object.assign(box.env, { OPENAI_API_KEY: "made-up", OPENAI_BASE_URL: `${modelUrl}/v1`, OPENAI_MODEL: "scripted" });
    await box.write(".qwen/settings.json", {
      security: { auth: { selectedType: "openai" } },
      general: { enableAutoUpdate: false },
      privacy: { usageStatisticsEnabled: false },
      model: { generationConfig: { maxRetries: 0 } },
      tools: { approvalMode: "default", useRipgrep: false },
      // Each of these asks the model something after a turn, with tools on offer.
      ui: { enableFollowupSuggestions: false },
      memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false, enableAutoSkill: false },
    });
  },
};
