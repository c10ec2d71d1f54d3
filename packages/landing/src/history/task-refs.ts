// What git records of a task. Its trailers say that it has landed, and its refs keep its work until then.
import { git } from "@bridge-harness/system";
import type { Repository } from "./repository.ts";

/** Ids are used again, and differ from board to board. A token is one task's alone. */
export interface TaskKey {
  readonly id: string;
  readonly token: string;
}

const taskRefs = "refs/bridge/tasks";

/**
 * `work` is the latest that is known of a task's files, `kept` is what its branch was last set to, and `landed` is the
 * commit whose change has landed.
 */
export function refOf(task: TaskKey, kind: "work" | "kept" | "landed"): string {
  return `${taskRefs}/${spelled(task.id)}-${spelled(task.token)}/${kind}`;
}

export function trailersOf({ id, token }: TaskKey): string {
  return `Task: ${id}\nTask-Key: ${spelled(token)}`;
}

/** The commit with which a task landed, and the one before it. */
export async function findLanding(
  repository: Repository,
  task: TaskKey,
  tip: string,
): Promise<{ readonly commit: string; readonly base: string } | undefined> {
  const search = ["-1", "--basic-regexp", `--grep=^Task-Key: ${spelled(task.token)}$`, "--parents", "--ignore-missing"];
  const found = await repository.git(["rev-list", ...search, tip, `^${repository.settings.origin}`, "--"]);
  const [commit, base] = found.split(" ");
  return commit && base ? { commit, base } : undefined;
}

/** The tasks that have changed these files between a commit and the tip. */
export async function tasksThatChanged(
  repository: Repository,
  files: readonly string[],
  since: string,
  tip: string,
): Promise<string[]> {
  const format = "--format=%(trailers:key=Task,valueonly,separator=%x2C)%x00%s";
  const args = ["--literal-pathspecs", "log", "-10", "--no-show-signature", format, `${since}..${tip}`, "--"];
  return (await repository.git([...args, ...files.slice(0, 50)])).split("\n").flatMap((line) => {
    const [id, subject] = line.split("\0");
    return id ? `task ${id} (${subject})` : [];
  });
}

/**
 * Puts a task's commit on `task/ID`, or on `task/ID-2` and so on. A branch is moved only if it is still where we put
 * it for this task, and nobody has it checked out.
 */
export async function keepOnBranch(repository: Repository, task: TaskKey, commit: string): Promise<string> {
  const id = spelled(task.id);
  const patterns = [`task/${id}`, `task/${id}-*`, `task-${id}`, `task-${id}-*`, "tas[k]"];
  const refs = await repository.refs(refOf(task, "kept"), ...patterns.map((name) => `refs/heads/${name}`));
  const kept = refs.get(refOf(task, "kept"))?.commit;
  // Git cannot have both a branch `task` and branches under `task/`.
  const stem = refs.has("refs/heads/task") ? `task-${id}` : `task/${id}`;
  for (let number = 1; ; number++) {
    const branch = number === 1 ? stem : `${stem}-${number}`;
    const name = `refs/heads/${branch}`;
    const found = refs.get(name);
    if (found && (found.commit !== kept || found.checkout)) continue;
    if ([...refs.keys()].some((other) => other.startsWith(`${name}/`))) continue;
    await repository.updateRefs(`task ${task.id}`, [
      found ? `update ${name} ${commit} ${found.commit}` : `create ${name} ${commit}`,
      `update ${refOf(task, "kept")} ${commit}`,
      `update ${refOf(task, "work")} ${commit}`,
    ]);
    return branch;
  }
}

/** The commits whose change has landed, and those branches of ours that are at one of them. */
export async function landedWork(
  { cwd }: { readonly cwd: string },
  env: NodeJS.ProcessEnv,
): Promise<{ readonly commits: ReadonlySet<string>; readonly branches: string[] }> {
  const list = async (...patterns: string[]): Promise<string[][]> =>
    (await git(cwd, ["for-each-ref", "--format=%(objectname) %(refname:lstrip=2)", ...patterns], { env }))
      .split("\n")
      .map((line) => line.split(" "));
  const commits = new Set((await list(`${taskRefs}/*/landed`)).flatMap(([commit]) => commit || []));
  const branches = await list("refs/heads/task/*", "refs/heads/task-*");
  return { commits, branches: branches.flatMap(([commit = "", name]) => (name && commits.has(commit) ? name : [])) };
}

/** An id may have dots where the name of a ref may not. */
function spelled(id: string): string {
  return id.replace(/[^\w.-]|\.(?=\.|lock$|$)/g, "-");
}
