import { posix } from "node:path";
import * as z from "zod/mini";
import type { Repository } from "../history/repository.ts";
import { listed } from "./guards.ts";

/** Hosts, hooks and CI keep their settings in hidden files and folders. */
const hidden = /(^|\/)\.(?!gitignore$|gitkeep$)/;
/** Files that say what a command does, though the command does not name them. */
const recipes =
  /(^|\/)((GNU)?makefile|justfile|Taskfile\.ya?ml|Rakefile|tox\.ini|pytest\.ini|noxfile\.py|conftest\.py|(vitest|jest|playwright)\.config\.\w+)$/i;
const manifest = z.object({ scripts: z.optional(z.record(z.string(), z.string())) });

/** Points out changes to what judges or steers the agents, since a check that was weakened still passes. */
export async function cautionAbout(
  repository: Repository,
  paths: readonly string[],
  base: string,
  commit: string,
): Promise<string | undefined> {
  const { work, watched } = repository.settings;
  const commands = [work?.setup, work?.check].filter((command) => command !== undefined);
  const scriptsAt = async (at: string, path: string): Promise<string> =>
    scriptsOf(await repository.git(["cat-file", "blob", `${at}:${path}`], { answers: [0, 128] }));
  const usesScripts = commands.some((command) => /\b(npm|pnpm|yarn|bun|turbo)\b/.test(command));
  if (usesScripts) commands.push(await scriptsAt(base, "package.json"));
  const named = new Set(commands.flatMap((command) => command.split(/[\s"'`;&|()<>=]+/)).map(posix.normalize));

  const ofCheck = commands.length > 0 ? paths.filter((path) => named.has(path) || recipes.test(path)) : [];
  for (const path of usesScripts ? paths.filter((each) => posix.basename(each) === "package.json") : []) {
    if ((await scriptsAt(base, path)) !== (await scriptsAt(commit, path))) ofCheck.push(path);
  }
  const isWatched = (path: string): boolean => watched.some((each) => `${path}/`.startsWith(`${each}/`));
  const settings = paths.filter((path) => !ofCheck.includes(path) && (hidden.test(path) || isWatched(path)));
  const cautions = [
    ofCheck.length > 0 && `Note: it changes what the check itself runs, in ${listed([...new Set(ofCheck)])}.`,
    settings.length > 0 && `Note: it changes settings of the team, a host or a tool, in ${listed(settings)}.`,
  ];
  return cautions.filter(Boolean).join("\n") || undefined;
}

/** A manifest that is missing or broken is compared as text. */
function scriptsOf(text: string): string {
  try {
    return Object.entries(manifest.parse(JSON.parse(text)).scripts ?? {})
      .map((script) => script.join(" "))
      .join("\n");
  } catch {
    return text;
  }
}
