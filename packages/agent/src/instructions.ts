import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Environment, TurnTool } from "@bridge-harness/headless";
import { type IFileSystem, OverlayFs } from "just-bash";
import { parseDocument } from "yaml";
import * as z from "zod/mini";
import { defineTool } from "./tools.ts";
import type { Workspace } from "./workspace.ts";

interface Skill {
  readonly description: string;
  read(file: string): Promise<string>;
}

const skillsFolder = ".agents/skills";
const frontMatter = z.object({ description: z.string() });
const absent = () => undefined;

/** The system prompt, with `AGENTS.md` and the list of skills, and the tool that opens a skill. */
export async function loadInstructions(
  workspace: Workspace,
  env: Environment,
): Promise<{ system: string; tools: TurnTool[] }> {
  const { root } = workspace;
  // A project's AGENTS.md is often a link to another of its files. Links that leave the project are still refused.
  const project = new OverlayFs({ root, mountPoint: "/", readOnly: true, allowSymlinks: true });
  const agents = await project.readFile("/AGENTS.md").catch(absent);
  const skills = new Map([...(env.HOME ? await userSkills(env.HOME) : []), ...(await projectSkills(project))]);
  const list = [...skills].map(([name, { description }]) => `- ${name}: ${description}`).join("\n");
  const system = [
    `You are a coding agent working on the project in ${root}. ${workspace.rules}`,
    agents && `The project's AGENTS.md:\n\n${agents}`,
    list && `When one of these skills fits the task, open it with read_skill first:\n${list}`,
  ];
  const readSkill = defineTool(
    "read_skill",
    "Read a skill's instructions, or another `file` of its folder.",
    z.object({ name: z.string(), file: z.optional(z.string()) }),
    async ({ name, file = "SKILL.md" }) => (await skills.get(name)?.read(file)) ?? `There is no skill "${name}".`,
  );
  return { system: system.filter(Boolean).join("\n\n"), tools: list ? [readSkill] : [] };
}

async function projectSkills(project: IFileSystem): Promise<[string, Skill][]> {
  const names = (await project.readdir(`/${skillsFolder}`).catch(absent)) ?? [];
  return describe(names, (name, file) => project.readFile(join("/", skillsFolder, name, file)));
}

/** Each of the user's skills is readable within its own folder, wherever that is linked from. */
async function userSkills(home: string): Promise<[string, Skill][]> {
  const names = (await readdir(join(home, skillsFolder)).catch(absent)) ?? [];
  return describe(names, async (name, file) => {
    const root = join(home, skillsFolder, name);
    if (file === "SKILL.md") return readFile(join(root, file), "utf8");
    return new OverlayFs({ root, mountPoint: "/", readOnly: true }).readFile(join("/", file));
  });
}

/** A folder with no readable description is not a skill. */
async function describe(
  names: readonly string[],
  read: (name: string, file: string) => Promise<string>,
): Promise<[string, Skill][]> {
  const skills: [string, Skill][] = [];
  for (const name of names) {
    const header = (await read(name, "SKILL.md").catch(absent))?.match(/^\uFEFF?---\r?\n(.*?)\r?\n---/s)?.[1];
    const { data } = frontMatter.safeParse({ description: parseDocument(header ?? "").get("description") });
    if (data) skills.push([name, { description: data.description.trim(), read: (file) => read(name, file) }]);
  }
  return skills;
}
