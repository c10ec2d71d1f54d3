import type { Definition } from "../config/definitions.ts";
import type { Places } from "../config/places.ts";
import { hookTable } from "../config/settings.ts";
import { commandHooks } from "./command-hooks.ts";
import { type Hook, standIn } from "./hooks.ts";

/**
 * The hooks that hold while a subagent, a skill or a command is at work: those of its header, and a question in place
 * of each guard there that cannot be kept. `mayRun` is false where the project is not trusted, and for a worker.
 */
export function headerGuards(definition: Definition, places: Places, mayRun: boolean, problems: string[]): Hook[] {
  const { file, hooks, unkeptGuards } = definition;
  const table = hookTable.safeParse(hooks ?? {}).data;
  const unkept = [...unkeptGuards, ...(hooks !== undefined && !(table && mayRun) ? ["hooks"] : [])];
  const own = table && mayRun ? commandHooks({ hooks: table }, file, places, problems) : [];
  if (unkept.length === 0) return own;
  problems.push(`In ${file}, ${unkept.join(" and ")} cannot be kept, so its edits and commands need your approval.`);
  return [...own, askBeforeChanges(file)];
}

/** In place of a guard in `file` that may not run. */
export function askBeforeChanges(file: string): Hook {
  return { ...standIn("PreToolUse", file), only: ({ effect }) => effect === "edit" || effect === "act" };
}
