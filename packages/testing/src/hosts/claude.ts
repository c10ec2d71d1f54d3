import { provideNpmCommand } from "../programs.ts";
import type { TestHost } from "./host.ts";
import { colourQuestion } from "./question.ts";

const key = "sk-ant-made-up-for-the-scripted-model";
const shell = (command: string) => ({ call: { name: "Bash", input: { command } } });
const approval = { shows: "Do you want to proceed?", keys: ["Enter"] };

export const claude: TestHost = {
  command: "claude",
  provide: async () => [await provideNpmCommand("claude", "@anthropic-ai/claude-code", "2.1.358")],
  args: ["--permission-mode", "manual"],
  resume: ["--continue"],
  ready: /^❯/m,
  quit: "/exit",
  controls: {
    shell,
    approval,
    guarded: { ...approval, open: shell },
    dialog: { ...approval, open: () => ({ call: { name: "Bash", input: { command: "touch approved" } } }) },
    question: {
      open: () => ({ call: { name: "AskUserQuestion", input: colourQuestion } }),
      shows: "Type something",
      keys: ["Enter"],
    },
    subagent: {
      start: (prompt) => ({
        call: { name: "Agent", input: { description: "Count", prompt, subagent_type: "general-purpose" } },
      }),
      report: "<task-notification>",
    },
    forget: { compact: "/compact", clear: "/clear" },
    escape: ["Escape"],
    oneOff: (prompt) => ["--permission-mode", "manual", "-p", prompt],
  },
  async configure(box, modelUrl) {
    Object.assign(box.env, {
      ANTHROPIC_API_KEY: key,
      ANTHROPIC_BASE_URL: modelUrl,
      CLAUDE_CODE_MAX_RETRIES: "1",
      CLAUDE_CODE_TMPDIR: box.env.TMPDIR,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
    });
    await box.write(".claude.json", {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [key.slice(-20)], rejected: [] },
      projects: { [box.cwd]: { hasTrustDialogAccepted: true } },
    });
  },
};
