import { messageOf } from "@bridge-harness/core";
import { runProgram } from "@bridge-harness/headless";
import { plural } from "@bridge-harness/system";
import { request } from "../loop/request.ts";
import { subagentsOf } from "../loop/subagent.ts";
import { describeThinking } from "../model/thinking.ts";
import { readLabel } from "../session/saved.ts";
import { searchEngine } from "../tools/web-search.ts";
import { type Command, type CommandContext, listing } from "./command.ts";

export const reportCommands: readonly Command[] = [
  {
    name: "cost",
    description: "Show the tokens used since this session was opened, and their price",
    atOnce: true,
    run: async (_, { assistant }) =>
      (await assistant.session.spending.describe()).join("\n") || "No tokens were used yet.",
  },
  {
    name: "status",
    description: "Show the session, the model and the bridge",
    atOnce: true,
    run: (_, context) => status(context),
  },
  {
    name: "agents",
    description: "List the subagents, and the agents on the bridge",
    async run(_, { assistant: { extensions, membership } }) {
      const subagents = listing(
        subagentsOf(extensions.setup.agents).map(({ name, description }) => [name, description]),
      );
      const agent = membership.join();
      const peers = await agent.agents().then((roster) => {
        const others = roster.filter(({ id }) => id !== agent.self.id);
        return listing(others.map(({ name, status, host }) => [name, [status, host].filter(Boolean).join(", ")]));
      }, messageOf);
      return `Subagents:\n${subagents}\n\nOn the bridge:\n${peers || "Nobody else."}`;
    },
  },
  {
    name: "skills",
    description: "List the skills",
    atOnce: true,
    run: (_, { assistant }) =>
      listing([...assistant.extensions.setup.skills].map(([name, { description }]) => [`/${name}`, description])) ||
      "There are no skills. Add one as .agents/skills/NAME/SKILL.md.",
  },
  {
    name: "hooks",
    description: "List the hooks in force",
    atOnce: true,
    run: (_, { assistant }) =>
      listing(assistant.extensions.setup.hooks.map(({ event, label }) => [event, label])) || "No hooks are in force.",
  },
  {
    name: "doctor",
    description: "Check the model, the bridge, the shell and the extensions",
    run: (_, context) => doctor(context),
  },
];

async function status({ assistant: { session, model, extensions, membership } }: CommandContext): Promise<string> {
  const { title = "" } = await readLabel(session.file);
  const { self, connection } = membership.join();
  const { places, untrusted } = extensions.setup;
  return listing([
    ["Session", `${session.id} ${title}`],
    ["Project", `${places.root}${untrusted.length > 0 ? " (not trusted)" : ""}`],
    ["Model", `${model.id}, on ${model.provider}`],
    ["Thinking", describeThinking(model.thinking)],
    ["Mode", extensions.gate.access],
    ["Context", `${Math.round(session.contextShare * 100)}% of ${model.contextTokens} tokens, where it is compacted`],
    ["Bridge", connection.connected ? `${self.name}, on ${connection.broker}` : (connection.problem ?? "connecting")],
  ]);
}

/** Each check does the real thing, so the model's costs a few tokens. */
async function doctor({ assistant, signal }: CommandContext): Promise<string> {
  const { model, session, membership } = assistant;
  const { cwd, env } = assistant.options;
  const { setup, servers } = assistant.extensions;
  const check = (name: string, work: Promise<unknown>) =>
    work.then(
      () => `✓ ${name}`,
      (error: unknown) => `✗ ${name}: ${messageOf(error)}`,
    );
  const emit: Parameters<typeof request>[0]["emit"] = (event) => session.record(event);
  const checks = await Promise.all([
    check(`The model ${model.id}`, request({ model, signal, emit }, undefined, [{ role: "user", content: "Say OK." }])),
    check("The bridge", membership.join().ready()),
    check("bash", runProgram({ command: "bash", args: ["-c", ":"], cwd, env, input: "", signal })),
  ]);
  signal.throwIfAborted();
  return [
    ...checks,
    `✓ ${plural(setup.hooks.length, "hook")}, ${plural(setup.plugins.length, "plugin")}, ${plural(servers.tools.length, "MCP tool")}`,
    ...[...setup.problems, ...[...servers.failures.values()].map(messageOf)].map((problem) => `✗ ${problem}`),
    ...(setup.untrusted.length > 0 ? ["- This folder is not trusted. Use /trust."] : []),
    ...(searchEngine(env) ? [] : ["- Web search is off. Set BRAVE_API_KEY or TAVILY_API_KEY."]),
  ].join("\n");
}
