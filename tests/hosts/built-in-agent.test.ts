import { fileURLToPath } from "node:url";
import { connect } from "@bridge-harness/kit";
import { describeAdapter } from "@bridge-harness/testing/adapter";
import { providers } from "../workers/stage.ts";

const cli = [process.execPath, fileURLToPath(new URL("../../packages/cli/dist/main.js", import.meta.url))];
const shell = (command) => ({ call: { name: "shell", input: { command } } });

describeAdapter("The built-in agent", {
  host: {
    command: "built-in-agent",
    provide: async () => [...cli, "agent"],
    async configure(box, modelUrl) {
      Object.assign(box.env, { LLM_MODEL: "scripted" }, providers.anthropic(modelUrl));
    },
    args: [],
    resume: ["--continue"],
    ready: /scripted · context/,
    quit: "/exit",
    controls: {
      shell,
      approval: { shows: "Run this command?", keys: ["Enter"] },
      guarded: { open: shell, shows: "Run this command?", keys: ["Enter"] },
      dialog: { open: () => shell("true"), shows: "Run this command?", keys: ["Up", "Enter"] },
      subagent: {
        start: (prompt) => ({ call: { name: "subagent", input: { subagent_type: "general-purpose", prompt } } }),
      },
      compact: "/compact",
      forget: { compact: "/compact", clear: "/clear" },
      escape: ["Escape"],
      oneOff: (prompt) => ["-p", prompt],
    },
  },
  adapter: { gaps: {} },
  cli,
  // It needs no setup.
  setup: (box) => box.run([...cli, "--version"]),
  connect,
  showsImages: true,
});
