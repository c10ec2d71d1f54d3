import { BridgeError, messageOf } from "@bridge-harness/core";
import { listFile } from "../config/kept.ts";
import { describeThinking } from "../model/thinking.ts";
import type { Gate } from "../permissions/gate.ts";
import { isLevel, parseMode } from "../permissions/modes.ts";
import { ruleKinds } from "../permissions/rules.ts";
import { type Command, type CommandContext, listing } from "./command.ts";

export const settingCommands: readonly Command[] = [
  {
    name: "model",
    hint: "[name or alias]",
    description: "Show or change the model",
    run(model, { assistant }) {
      if (model) assistant.choose({ model });
      const { id, provider, aliases } = assistant.model;
      return `The model is ${id}, on ${provider}.\n${model ? "" : listing([...aliases])}`;
    },
  },
  {
    name: "thinking",
    hint: "[level or tokens]",
    description: "Show or change the thinking budget: off, low, medium, high or default",
    run(thinking, { assistant }) {
      if (thinking) assistant.choose({ thinking });
      return `Thinking: ${describeThinking(assistant.model.thinking)}.`;
    },
  },
  {
    name: "mode",
    hint: "[mode]",
    description: "Show or change the mode: ask, accept-edits, plan or allow-all",
    run: (mode, { assistant: { extensions } }) =>
      mode ? enter(extensions.gate, mode) : `The mode is ${extensions.gate.access}.`,
  },
  {
    name: "plan",
    hint: "[task]",
    description: "Plan a task and change nothing; alone, enter or leave plan mode",
    run(task, { assistant: { extensions } }) {
      const said = enter(extensions.gate, extensions.gate.access === "plan" && !task ? "ask" : "plan");
      return task ? { text: task } : said;
    },
  },
  {
    name: "permissions",
    description: "List the rules in force",
    atOnce: true,
    run(_, { assistant: { extensions } }) {
      const rows = ruleKinds.flatMap((kind) => extensions.gate.rules[kind].map(({ text }) => [kind, text] as const));
      return `${listing(rows) || "There are no rules."}\nWhat you always allow is kept in ${listFile(extensions.setup.places, "allowed")}`;
    },
  },
  {
    name: "trust",
    hint: "[forget]",
    description: "Trust this folder's hooks, plugins, servers and allow rules, or stop",
    async run(word, context) {
      const { extensions } = context.assistant;
      if (word.toLowerCase() === "forget") await extensions.trust([]);
      else if (word) throw new BridgeError("INVALID_INPUT", "use /trust or /trust forget.");
      else if (extensions.setup.untrusted.length === 0) return "Nothing in this folder waits for your trust.";
      else if (!(await askForTrust(context))) return "This folder stays untrusted.";
      const failures = await start(context);
      return [word ? "" : "This folder is trusted.", failures].filter(Boolean).join("\n");
    },
  },
];

/** Shows all that the project would newly run or grant. The answer that a stray Enter gives is no. */
export async function askForTrust({ assistant: { extensions }, ask, signal }: CommandContext): Promise<boolean> {
  const { grants, untrusted, places } = extensions.setup;
  const intro = `${places.root} ${untrusted.length < grants.length ? "has changed, and now also asks" : "asks"} for:`;
  const detail = [intro, ...untrusted.map((grant) => `- ${grant.replaceAll("\n", "\n    ")}`)].join("\n");
  const options = ["No, go on without these", "Yes, trust this folder"];
  if ((await ask({ title: "Trust this folder?", detail, options }, signal)) === 0) return false;
  await extensions.trust(grants);
  return true;
}

/** Resolves with what went wrong with the MCP servers, which the agent goes on without. */
export async function start({ assistant, signal }: CommandContext): Promise<string> {
  await assistant.start(signal);
  return [...assistant.extensions.servers.failures.values()].map(messageOf).join("\n");
}

function enter(gate: Gate, mode: string): string {
  if (isLevel(gate.access)) {
    throw new BridgeError(
      "NOT_ALLOWED",
      `it was started with --permissions ${gate.access}. Start it without, to use modes.`,
    );
  }
  gate.access = parseMode(mode);
  return `The mode is ${gate.access}.`;
}
