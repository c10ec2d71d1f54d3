import { existsSync } from "node:fs";
import { cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { git } from "@bridge-harness/system";

/** The paths that differ from `HEAD`, with new ones that git does not ignore. None at the top of a bare repository. */
export async function uncommitted(root: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  if ((await git(root, ["rev-parse", "--is-inside-work-tree"], { env })) !== "true") return [];
  const args = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--ignore-submodules=none"];
  return (await git(root, args, { env })).split("\0").flatMap((line) => line.slice(3) || []);
}

/** All files that git does not ignore, as a tree. It works on a copy of the index, so what is staged stays as it is. */
export async function snapshot(root: string, env: NodeJS.ProcessEnv, except: readonly string[] = []): Promise<string> {
  const scratch = await mkdtemp(join(tmpdir(), "bridge-harness-"));
  try {
    const index = resolve(root, await git(root, ["rev-parse", "--git-path", "index"], { env }));
    const variables = { GIT_INDEX_FILE: join(scratch, "index") };
    // Git rereads a file that is no older than the index, so the copy must not seem newer.
    if (existsSync(index)) await cp(index, variables.GIT_INDEX_FILE, { preserveTimestamps: true });
    await git(root, ["add", "--all", "--sparse", "--", ...except.map((path) => `:(exclude,literal)${path}`)], {
      env,
      variables,
    });
    return await git(root, ["write-tree"], { env, variables });
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** A commit of our own bookkeeping. It needs no identity or key of the person's, and is on no branch. */
export function commitTree(
  root: string,
  tree: string,
  parents: readonly string[],
  message: string,
  env: NodeJS.ProcessEnv,
): Promise<string> {
  const identity = ["-c", "user.name=bridge-harness", "-c", "user.email=bridge-harness@localhost"];
  const args = ["commit-tree", "--no-gpg-sign", ...parents.flatMap((parent) => ["-p", parent]), "-m", message, tree];
  return git(root, [...identity, ...args], { env });
}
