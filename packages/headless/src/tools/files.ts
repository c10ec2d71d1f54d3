import { dirname, join, relative } from "node:path";
import type { DenyRules } from "@bridge-harness/core/guards";
import { isRepository, isWithin, projectRoot, realPath } from "@bridge-harness/core/internal";
import { git } from "@bridge-harness/system";
import type { Turn, TurnTool } from "../backend.ts";
import { editingTools } from "./editing.ts";
import { Project } from "./project.ts";
import { readingTools } from "./reading.ts";

/** Their names differ from every host's own, since a rule that switches those off may go by the name alone. */
export async function fileTools(turn: Turn, hostRules: DenyRules): Promise<TurnTool[]> {
  const project = await openProject(turn, hostRules);
  return [...readingTools(project), ...(turn.permissions === "edit" ? editingTools(project) : [])];
}

export async function openProject(turn: Turn, hostRules: DenyRules): Promise<Project> {
  const rules: DenyRules = (place) => [...hostRules(place), ...(turn.denyRules?.(place) ?? [])];
  return new Project(turn, await withMainCheckout(rules, turn));
}

/** A worktree lacks the settings that the person did not commit, and a change under review may have removed others. */
async function withMainCheckout(rules: DenyRules, { cwd, env }: Turn): Promise<DenyRules> {
  const root = projectRoot(realPath(cwd));
  if (!isRepository(root)) return rules;
  const main = dirname(realPath(await git(root, ["rev-parse", "--path-format=absolute", "--git-common-dir"], { env })));
  if (main === root || !isRepository(main)) return rules;
  const moved = (folder: string): string => (isWithin(main, folder) ? join(root, relative(main, folder)) : folder);
  return (place) => [
    ...rules(place),
    ...rules({ ...place, cwd: main }).map((rule) => ({ ...rule, folder: moved(rule.folder) })),
  ];
}

/** For the system prompt. The host's own describes tools that are switched off. */
export function describeFileTools({ cwd, permissions }: Turn): string {
  const changes =
    permissions === "edit"
      ? "Change them with project_edit_file and project_write_file, which no sandbox stops."
      : "You cannot change them.";
  return (
    `Your project is in ${JSON.stringify(cwd)}. You have no shell, and reach its files only with the bridge's tools. ` +
    `${changes} If it has instructions for agents, such as AGENTS.md, read those first.`
  );
}
