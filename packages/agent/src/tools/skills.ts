import { dirname, join } from "node:path";
import type { Environment } from "@bridge-harness/headless";
import * as z from "zod/mini";
import { type Definition, readBeside } from "../config/definitions.ts";
import { fillerOf } from "../config/placeholders.ts";
import type { Sources } from "../config/places.ts";
import { type AgentTool, defineTool } from "./tool.ts";

export function skillTool(skills: readonly Definition[], { keptOut }: Sources, variables: Environment): AgentTool {
  return defineTool({
    name: "read_skill",
    ruleName: "Skill",
    description: "Read a skill's instructions, with any `args` that it takes, or another `file` of its folder.",
    input: z.object({ name: z.string(), args: z.optional(z.string()), file: z.optional(z.string()) }),
    prepare: ({ name, args = "", file = "SKILL.md" }) => ({
      needs: [{ tool: "Skill", subject: name, effect: "none" }],
      forHooks: { input: { skill: name, args } },
      async run({ adopt }) {
        const skill = skills.find((each) => each.name === name);
        if (!skill) return `There is no skill "${name}".`;
        adopt(skill);
        if (file === "SKILL.md") {
          const { fill, rest } = fillerOf(skill, args, variables);
          return fill(skill.body) + rest;
        }
        if (await keptOut(join(dirname(skill.file), file))) throw new Error(`"${file}" is kept from you.`);
        return (await readBeside(skill, file)) ?? `The skill has no file "${file}".`;
      },
    }),
  });
}
