import * as z from "zod/mini";
import type { Definition, Definitions } from "../config/definitions.ts";
import type { Emit } from "../events.ts";
import { modelNamedBy } from "../model/select.ts";
import { parseRule } from "../permissions/rules.ts";
import { type AgentTool, defineTool } from "../tools/tool.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Briefing } from "./briefing.ts";
import { converse } from "./converse.ts";
import type { Run } from "./run.ts";
import { systemPrompt } from "./system-prompt.ts";

type Subagent = Pick<
  Definition,
  "name" | "description" | "body" | "file" | "model" | "tools" | "disallowedTools" | "maxTurns"
>;

const general: Subagent = {
  name: "general-purpose",
  description: "Research or a task of many steps, of which you need only the result.",
  body: "You are a subagent. Do the task, and answer with a report that stands on its own.",
  file: "built in",
  disallowedTools: [],
};

export function subagentsOf(defined: Definitions): Subagent[] {
  return [...new Map<string, Subagent>([[general.name, general], ...defined]).values()];
}

/**
 * A subagent has a conversation of its own, under the same rules and hooks. `tools` holds neither the bridge's nor this
 * one, so it cannot take its parent's mail or start another.
 */
export function subagentTool(
  defined: Definitions,
  run: Run,
  workspace: Workspace,
  tools: readonly AgentTool[],
): AgentTool {
  const agents = subagentsOf(defined);
  const list = agents.map(({ name, description }) => `- ${name}: ${description}`).join("\n");
  return defineTool({
    name: "subagent",
    ruleName: "Task",
    description: `Hand a task to a subagent, which sees only \`prompt\` and answers with a report. \`subagent_type\` is one of:\n${list}`,
    input: z.object({ subagent_type: z.string(), prompt: z.string() }),
    prepare({ subagent_type, prompt }) {
      const agent = agents.find(({ name }) => name.toLowerCase() === subagent_type.toLowerCase());
      if (!agent) throw new Error(`There is no such subagent. Use one of:\n${list}`);
      const emit: Emit = (event) => {
        if (event.type === "tool-start") run.emit({ ...event, name: `${agent.name} › ${event.name}` });
        else if (!["text", "thought", "context"].includes(event.type)) run.emit(event);
      };
      return {
        needs: [{ tool: "Task", subject: agent.name, effect: "none" }],
        forHooks: { name: "Agent", formerName: "Task" },
        async run() {
          const model = run.modelCalled(modelNamedBy(agent, run.model));
          const hooks = run.hooks.forSubagent(agent.name, run.setup.guards.get(agent.file) ?? []);
          const { content } = await converse(
            {
              ...run,
              model: { ...model, maxSteps: Math.min(model.maxSteps, agent.maxTurns ?? Infinity) },
              hooks,
              emit,
            },
            {
              prompt,
              briefing: new Briefing((opened) => systemPrompt(run.setup, workspace, { identity: agent.body, opened })),
              tools: toolsOf(agent, tools, run),
              subagent: agent.name,
            },
          );
          return content;
        },
      };
    },
  });
}

/** An entry with a pattern, such as `Bash(git diff:*)`, gives the tool for the calls that match and no others. */
function toolsOf(agent: Subagent, tools: readonly AgentTool[], { setup }: Run): AgentTool[] {
  const parse = (rule: string) => parseRule(rule, setup.places, agent.file);
  const [given, withheld] = [(agent.tools ?? ["*"]).map(parse), agent.disallowedTools.map(parse)];
  return tools
    .filter(({ ruleName }) => given.some((rule) => rule.isFor(ruleName)))
    .filter(({ ruleName }) => !withheld.some((rule) => rule.covers({ tool: ruleName, effect: "act" })))
    .map((tool) => ({
      ...tool,
      prepare(input) {
        const call = tool.prepare(input);
        const own = call.needs.filter((need) => need.tool === tool.ruleName || need.effect !== "none");
        const isGiven = own.every((need) => given.some((rule) => rule.covers(need)));
        if (isGiven && !own.some((need) => withheld.some((rule) => rule.touches(need)))) return call;
        throw new Error(`This is beyond the tools that ${agent.name} was given.`);
      },
    }));
}
