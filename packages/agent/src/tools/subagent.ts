import * as z from "zod/mini";
import type { Definition, Definitions } from "../config/definitions.ts";
import type { Emit } from "../events.ts";
import { converse } from "../loop/converse.ts";
import type { Run } from "../loop/run.ts";
import { systemPrompt } from "../loop/system-prompt.ts";
import { modelNamedBy } from "../model/select.ts";
import { parseRule } from "../permissions/rules.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type AgentTool, defineTool } from "./tool.ts";

const general: Definition = {
  name: "general-purpose",
  description: "Research or a task of many steps, of which you need only the result.",
  body: "You are a subagent. Do the task, and answer with a report that stands on its own.",
  file: "built in",
  allowedTools: [],
  disallowedTools: [],
  hiddenFromModel: false,
};

export function subagentsOf(defined: Definitions): Definition[] {
  return [...new Map([[general.name, general], ...defined]).values()];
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
        async run() {
          const model = run.modelCalled(modelNamedBy(agent, run.model));
          const { content } = await converse(
            { ...run, model, emit },
            {
              prompt,
              system: await systemPrompt(run.setup, workspace, { identity: agent.body }),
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
function toolsOf(agent: Definition, tools: readonly AgentTool[], { setup }: Run): AgentTool[] {
  const parse = (rule: string) => parseRule(rule, setup.places, agent.file);
  const [given, withheld] = [(agent.tools ?? ["*"]).map(parse), agent.disallowedTools.map(parse)];
  return tools
    .filter(({ ruleName }) => given.some((rule) => rule.isFor(ruleName)))
    .filter(({ ruleName }) => !withheld.some((rule) => rule.touches({ tool: ruleName, effect: "act" })))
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
