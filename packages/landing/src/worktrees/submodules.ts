import { existsSync } from "node:fs";
import { join } from "node:path";
import { git, messageOf, quotePath } from "@bridge-harness/system";
import { commitOf } from "./landed.ts";

export interface Submodule {
  readonly name: string;
  readonly path: string;
}

/** Those of this checkout itself, and not of its submodules. A sparse checkout may leave some out. */
export async function submodulesOf(root: string, env: NodeJS.ProcessEnv): Promise<Submodule[]> {
  if (!existsSync(join(root, ".gitmodules"))) return [];
  const args = ["config", "--file", ".gitmodules", "-z", "--get-regexp", "^submodule\\..*\\.path$"];
  return (await git(root, args, { env, answers: [0, 1] })).split("\0").flatMap((entry) => {
    const [, name, path] = /^submodule\.(.+)\.path\n(.+)$/.exec(entry) ?? [];
    return name && path && !path.split(/[\\/]/).includes("..") && existsSync(join(root, path)) ? { name, path } : [];
  });
}

/** Checks a submodule out, from the copy in `source` if that has the commit. Resolves with a warning if it cannot. */
export async function fillSubmodule(
  root: string,
  source: string,
  { name, path }: Submodule,
  env: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  const [folder, copy] = [join(root, path), join(source, path)];
  const update = ["submodule", "update", "--quiet", "--checkout"];
  try {
    const commit = await git(root, ["rev-parse", `:${path}`], { env });
    if (!isCheckedOut(copy) || !(await commitOf(copy, commit, env))) {
      await git(root, [...update, "--init", "--", path], { env });
      return undefined;
    }
    const local = ["-c", "protocol.file.allow=always"];
    const settings = ["-c", `submodule.${name}.url=${copy}`, "-c", `submodule.${name}.active=true`];
    const isNew = !isCheckedOut(folder);
    if (!isNew && !(await commitOf(folder, commit, env))) await git(folder, [...local, "fetch", copy, commit], { env });
    await git(root, [...local, ...settings, ...update, "--", path], { env });
    // Otherwise a push from there would go into the person's copy.
    const origin = isNew && (await git(copy, ["config", "remote.origin.url"], { env, answers: [0, 1] }));
    if (origin) await git(folder, ["config", "remote.origin.url", origin], { env });
    return undefined;
  } catch (error) {
    return `The submodule ${quotePath(path)} could not be checked out there: ${messageOf(error)}`;
  }
}

/** Whether a submodule is at a commit that the copy in `source` lacks. Removing the worktree could lose that commit. */
export async function hasOwnCommits(root: string, source: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  for (const { path } of await submodulesOf(root, env)) {
    const [folder, copy] = [join(root, path), join(source, path)];
    if (!isCheckedOut(folder)) continue;
    const unpushed = await git(folder, ["rev-list", "-1", "HEAD", "--not", "--remotes"], { env });
    if (unpushed && !(isCheckedOut(copy) && (await commitOf(copy, unpushed, env)))) return true;
    if (await hasOwnCommits(folder, copy, env)) return true;
  }
  return false;
}

export function isCheckedOut(folder: string): boolean {
  return existsSync(join(folder, ".git"));
}
