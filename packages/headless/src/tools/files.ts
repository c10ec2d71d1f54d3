import type { DenyRules, Turn, TurnTool } from "../backend.ts";
import { editingTools } from "./editing.ts";
import { Project } from "./project.ts";
import { readingTools } from "./reading.ts";

/** Their names differ from every host's own, since a rule that switches those off may go by the name alone. */
export function fileTools(turn: Turn, hostRules: DenyRules): TurnTool[] {
  const project = new Project(turn, (place) => [...hostRules(place), ...(turn.denyRules?.(place) ?? [])]);
  return [...readingTools(project), ...(turn.permissions === "edit" ? editingTools(project) : [])];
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
