import { dirname, join, relative, resolve } from "node:path";
import picomatch from "picomatch";
import { isWithin, realPath } from "../permissions/needs.ts";
import { loadMarkdown } from "./definitions.ts";
import { readText } from "./files.ts";
import { foldersDownTo, type Sources } from "./places.ts";

export interface Instruction {
  readonly file: string;
  readonly text: string;
}

const names = ["AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
const mostImportDepth = 5;

/**
 * The user's instructions, then the repository's from its top down to `cwd` and to each `opened` file, then the rules
 * that bear on those. Each is followed by its `@file` imports.
 */
export async function loadInstructions(
  { places, keptOut }: Sources,
  opened: readonly string[] = [],
): Promise<Instruction[]> {
  const { cwd, top, user } = places;
  // AGENTS.md and CLAUDE.md are often one file under two names.
  const found = new Map<string, Instruction>();
  async function add(file: string, within: string | undefined, depth = 0): Promise<void> {
    const text = await readText(file, within);
    if (!text?.trim() || found.has(realPath(file)) || (await keptOut(file))) return;
    found.set(realPath(file), { file, text: text.trim() });
    if (depth === mostImportDepth) return;
    for (const [, path = ""] of text.replace(/```.*?```|`[^`]*`/gs, "").matchAll(/(?<!\S)@([\w./-]{0,200}\w)/g)) {
      await add(resolve(dirname(file), path), within, depth + 1);
    }
  }
  await add(join(user, "AGENTS.md"), undefined);
  const ends = [cwd, ...opened.map((file) => dirname(file)).filter((folder) => isWithin(top, folder))];
  const folders = new Set(ends.flatMap((folder) => foldersDownTo(folder, top)));
  for (const folder of folders) for (const name of names) await add(join(folder, name), top);
  for (const folder of folders) {
    for (const { file, paths } of await loadMarkdown([{ path: join(folder, ".claude"), project: top }], "rules")) {
      const bearsOn = (path: string) => covers(paths, relative(folder, path));
      if (paths.length === 0 || opened.some(bearsOn)) await add(file, top);
    }
  }
  return [...found.values()];
}

/** As in `.gitignore`: a bare name matches at any depth, and a folder stands for all that is in it. */
function covers(patterns: readonly string[], path: string): boolean {
  const globs = patterns.map((glob) => (/\/./.test(glob) ? glob : `**/${glob}`).replace(/^\/|\/$/g, ""));
  return picomatch.isMatch(path, [...globs, ...globs.map((glob) => `${glob}/**`)], { dot: true });
}

/** The text that replaces one of the agent's own prompts. */
export async function loadOverride(
  { places, keptOut }: Sources,
  name: "system" | "compact",
): Promise<string | undefined> {
  for (const { path, project } of places.folders.toReversed()) {
    const file = join(path, "prompts", `${name}.md`);
    const text = (await readText(file, project))?.trim();
    if (text && !(await keptOut(file))) return text;
  }
  return undefined;
}
