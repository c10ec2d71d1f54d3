import { provideNpmCommand } from "../programs.ts";
import type { TestHost } from "./host.ts";
import { colourQuestion } from "./question.ts";

const shell = (command: string) => ({ call: { name: "run_shell_command", input: { command } } });
const questions = colourQuestion.questions.map((question) => ({ ...question, type: "choice" }));
const approval = { shows: "Allow once", keys: ["Enter"] };

export const gemini: TestHost = {
  command: "gemini",
  provide: async () => [await provideNpmCommand("gemini", "@google/gemini-cli", "0.72.0")],
  args: [],
  resume: ["--resume", "latest"],
  ready: "Type your message",
  quit: "/quit",
  dropsFailedPrompts: true,
  controls: {
    shell,
    approval,
    guarded: { ...approval, open: shell },
    dialog: { ...approval, open: () => shell("touch allowed") },
    question: {
      open: () => ({ call: { name: "ask_user", input: { questions } } }),
      shows: /1\. +Red/,
      keys: ["Enter"],
    },
    subagent: {
      start: (prompt) => ({ call: { name: "invoke_agent", input: { agent_name: "generalist", prompt } } }),
      answer: { call: { name: "complete_task", input: { result: { response: "Many." } } } },
    },
    forget: { compact: "/compress", clear: "/clear" },
    escape: ["Escape"],
    oneOff: (prompt) => ["-p", prompt],
  },
  async configure(box, modelUrl) {
    Object.assign(box.env, { GEMINI_API_KEY: "made-up", GOOGLE_GEMINI_BASE_URL: modelUrl });
    await box.write(".gemini/settings.json", {
      security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      model: { name: "scripted" },
    });
  },
};
