import * as z from "zod/mini";
import { type Definition, readBeside } from "../config/definitions.ts";
import { type AgentTool, defineTool } from "./tool.ts";

export function skillTool(skills: readonly Definition[]): AgentTool {
  return defineTool({
    name: "read_skill",
    ruleName: "Skill",
    description: "Read a skill's instructions, or another `file` of its folder.",
    input: z.object({ name: z.string(), file: z.optional(z.string()) }),
    prepare: ({ name, file = "SKILL.md" }) => ({
      needs: [{ tool: "Skill", subject: name, effect: "none" }],
      async run() {
        const skill = skills.find((each) => each.name === name);
        if (!skill) return `There is no skill "${name}".`;
        return (await readBeside(skill, file)) ?? `The skill has no file "${file}".`;
      },
    }),
  });
}
