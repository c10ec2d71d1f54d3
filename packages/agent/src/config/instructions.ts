import { dirname, join, resolve } from "node:path";
import { realPath } from "../permissions/needs.ts";
import { loadMarkdown } from "./definitions.ts";
import { readText } from "./files.ts";
import type { Folder, Places } from "./places.ts";

export interface Instruction {
  readonly file: string;
  readonly text: string;
}

const names = ["AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
const mostImportDepth = 5;

/** The user's instructions, then the project's from its top down to `cwd`, each followed by its `@file` imports. */
export async function loadInstructions({ cwd, root, user }: Places): Promise<Instruction[]> {
  // AGENTS.md and CLAUDE.md are often one file under two names.
  const found = new Map<string, Instruction>();
  async function add(file: string, within: string | undefined, depth = 0): Promise<void> {
    const text = await readText(file, within);
    if (!text?.trim() || found.has(realPath(file))) return;
    found.set(realPath(file), { file, text: text.trim() });
    if (depth === mostImportDepth) return;
    for (const [, path = ""] of text.replace(/```.*?```|`[^`]*`/gs, "").matchAll(/(?<!\S)@([\w./-]{0,200}\w)/g)) {
      await add(resolve(dirname(file), path), within, depth + 1);
    }
  }
  await add(join(user, "AGENTS.md"), undefined);
  const folders = [root];
  for (let folder = cwd; folder.length > root.length; folder = dirname(folder)) folders.splice(1, 0, folder);
  for (const folder of folders) for (const name of names) await add(join(folder, name), root);
  for (const { file } of await loadMarkdown([{ path: join(root, ".claude"), project: root }], "rules"))
    await add(file, root);
  return [...found.values()];
}

/** The text that replaces one of the agent's own prompts. */
export async function loadOverride(
  folders: readonly Folder[],
  name: "system" | "compact",
): Promise<string | undefined> {
  const texts = await Promise.all(
    folders.map(({ path, project }) => readText(join(path, "prompts", `${name}.md`), project)),
  );
  return texts.findLast((text) => text?.trim())?.trim();
}
