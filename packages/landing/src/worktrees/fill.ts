import { existsSync } from "node:fs";
import { cp } from "node:fs/promises";
import { isAbsolute, join, normalize, resolve } from "node:path";
import { git, quotePath } from "@bridge-harness/system";
import { ownWorktree } from "./mark.ts";
import { fillSubmodule, isCheckedOut, submodulesOf } from "./submodules.ts";

const includeFile = ".worktreeinclude";

/**
 * Gives a worktree of ours what a checkout leaves out: its submodules, the ignored files that `.worktreeinclude`
 * names, and generated hooks. It overwrites no file. Resolves with a sentence for each thing that is still missing.
 */
export async function fillWorktree(root: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  const source = ownWorktree(root)?.source;
  return source ? fill(root, source, env) : [];
}

async function fill(root: string, source: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  const warnings: (string | undefined)[] = [];
  for (const submodule of await submodulesOf(root, env)) {
    const failure = await fillSubmodule(root, source, submodule, env);
    warnings.push(...(failure ? [failure] : await fill(join(root, submodule.path), join(source, submodule.path), env)));
  }
  if (isCheckedOut(source) && (await git(source, ["rev-parse", "--is-inside-work-tree"], { env })) === "true") {
    await copyIncluded(root, source, env);
    warnings.push(await copyHooks(root, source, env));
  }
  return warnings.filter((warning) => warning !== undefined);
}

/** Whether a checkout has a `.worktreeinclude` in any folder. */
export async function hasIncludes(source: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  const nested = ["--cached", "--others", "--exclude-standard", "--", `:(glob)**/${includeFile}`];
  return existsSync(join(source, includeFile)) || (await listFiles(source, nested, env)).length > 0;
}

async function copyIncluded(root: string, source: string, env: NodeJS.ProcessEnv): Promise<void> {
  // Matching walks every ignored folder, which a repository with no such file is spared.
  if (!(await hasIncludes(source, env))) return;
  const named = await listFiles(source, ["--others", "--ignored", `--exclude-per-directory=${includeFile}`], env);
  if (named.length === 0) return;
  // The worktree is asked, since what it does not ignore would be committed.
  const ignored = await git(root, ["check-ignore", "--stdin", "-z"], { env, input: named.join("\0"), answers: [0, 1] });
  await copy(ignored.split("\0").filter(Boolean), source, root);
}

/** Husky and its like point `core.hooksPath` at an ignored folder, and git says nothing where that is missing. */
async function copyHooks(root: string, source: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const hooks = await git(source, ["config", "--type=path", "core.hooksPath"], { env, answers: [0, 1] });
  if (!hooks || isAbsolute(hooks) || !existsSync(resolve(source, hooks))) return undefined;
  if (!normalize(hooks).startsWith("..")) {
    const ignored = ["--others", "--ignored", "--exclude-standard", "--", `:(literal)${hooks}`];
    await copy(await listFiles(source, ignored, env), source, root);
  }
  if (existsSync(resolve(root, hooks))) return undefined;
  return `Commits there run no hooks, as it has no ${quotePath(hooks)} (core.hooksPath). Commit that folder, or give its absolute path.`;
}

async function listFiles(cwd: string, args: readonly string[], env: NodeJS.ProcessEnv): Promise<string[]> {
  return (await git(cwd, ["ls-files", "-z", ...args], { env })).split("\0").filter(Boolean);
}

async function copy(paths: readonly string[], from: string, to: string): Promise<void> {
  for (const path of paths.filter((each) => !existsSync(join(to, each)))) {
    await cp(join(from, path), join(to, path), { recursive: true, verbatimSymlinks: true });
  }
}
