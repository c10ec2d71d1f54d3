import { join } from "node:path";
import { type DenyRule, denierOf } from "@bridge-harness/core/guards";
import { isRepository, projectRoot } from "@bridge-harness/core/internal";
import { uncommittedChanges } from "@bridge-harness/core/uncommitted";
import { BridgeError, git, printable, quote, quotePath } from "@bridge-harness/system";
import type { Task } from "@bridge-harness/tasks";
import { type Git, withHiddenText } from "./binary.ts";
import { readablePatch } from "./patch.ts";

/** With neither `commits` nor `task`, the uncommitted work. */
export interface Subject {
  /** One commit, or `A..B`: what B has gained since it parted from A. */
  readonly commits?: string;
  readonly task?: Pick<Task, "id" | "title" | "details" | "base" | "commit">;
  /** Files to leave out of the diff, as the lines of a `.gitignore`. */
  readonly exclude?: readonly string[];
}

export interface Change {
  /** Such as `the uncommitted work` or `task t3`. */
  readonly name: string;
  readonly root: string;
  /** Both absent for uncommitted work. */
  readonly base?: string;
  readonly commit?: string;
  /** What its authors say that it is for: the task, or the commits' messages. */
  readonly intent: string;
  readonly patch: string;
  /** From `root`. */
  readonly files: readonly string[];
  /** Changed files that no reviewer is shown. */
  readonly leftOut: readonly { readonly path: string; readonly reason: string }[];
  /** What no reviewer may open either. */
  readonly rules: readonly DenyRule[];
}

type Content = Omit<Change, "name" | "root" | "rules">;

/** About 130,000 tokens, which leaves a model of 200,000 the room to read around the change. */
const longestPatch = 400_000;
const longestIntent = 8000;

/** The change as reviewers get it, without the files that `rules` deny. */
export async function readChange(
  { commits, task, exclude = [] }: Subject,
  { cwd, env, rules }: { cwd: string; env: NodeJS.ProcessEnv; rules: readonly DenyRule[] },
): Promise<Change> {
  const root = projectRoot(cwd);
  if (!isRepository(root)) {
    throw new BridgeError("INVALID_INPUT", `review needs a git repository, and ${quotePath(root)} is in none.`);
  }
  const run: Git = (args, options) => git(root, ["-c", "core.quotePath=false", ...args], { env, ...options });
  const name = task ? `task ${task.id}` : commits === undefined ? "the uncommitted work" : nameOf(commits);
  const span = task ? await spanOfTask(run, task) : commits === undefined ? undefined : await spanOf(run, commits);
  const hiding = [...rules, { folder: root, patterns: exclude, source: "--exclude" }];
  const content = span ? { ...span, ...(await committed(run, span, root, hiding)) } : await uncommitted(root, hiding);
  if (content.files.length === 0) {
    const cause = content.leftOut.length > 0 ? `every file of ${name} is left out` : `${name} changes no file`;
    const remedy = span ? "Check the range" : "For committed work, give a range such as main..HEAD";
    throw new BridgeError("NO_CHANGE", `${cause}, so there is nothing to review. ${remedy}.`);
  }
  const { patch: whole, binaries } = await withHiddenText(run, content.patch, span);
  const patch = readablePatch(whole);
  if (patch.length > longestPatch) {
    const cause = `the diff has ${patch.length.toLocaleString("en")} characters, and the limit is ${longestPatch.toLocaleString("en")}`;
    throw new BridgeError("CHANGE_TOO_LARGE", `${cause}. Review fewer commits, or --exclude generated files.`);
  }
  return {
    ...content,
    name,
    root,
    rules,
    patch,
    files: content.files.filter((path) => !binaries.includes(path)),
    leftOut: [...content.leftOut, ...binaries.map((path) => ({ path, reason: "binary" }))],
    intent: content.intent.slice(0, longestIntent).replace(/\p{Cs}$/u, ""),
  };
}

/** `review main` is easily taken for a review of all that differs from main. */
function nameOf(commits: string): string {
  return commits.includes("..") ? commits : `the one commit at ${commits}`;
}

interface Span {
  readonly base: string;
  readonly commit: string;
  readonly intent: string;
}

async function spanOfTask(
  run: Git,
  { id, title, details = "", base, commit }: NonNullable<Subject["task"]>,
): Promise<Span> {
  if (!base || !commit) {
    const cause = "it has one once its holder has changed files in a worktree of ours, and has said done";
    throw new BridgeError("NO_CHANGE", `task ${id} has no commit: ${cause}.`);
  }
  return { base: await commitOf(run, base), commit: await commitOf(run, commit), intent: `${title}\n\n${details}` };
}

async function spanOf(run: Git, commits: string): Promise<Span> {
  const [, from, to = commits] = /^(.*?)\.{2,3}(.*)$/s.exec(commits) ?? [];
  const commit = await commitOf(run, from === undefined ? to : to || "HEAD");
  const base = await (from === undefined ? parentOf(run, commit) : forkOf(run, from || "HEAD", commit));
  const range = from === undefined ? ["-1", commit] : [`${base}..${commit}`];
  return { base, commit, intent: await run(["rev-list", "--no-commit-header", "--reverse", "--format=%B", ...range]) };
}

const fetchAll = "In a shallow clone, run `git fetch --unshallow` first";

async function commitOf(run: Git, typed: string): Promise<string> {
  const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${typed.trim()}^{commit}`];
  const commit = await run(args, { answers: [0, 1, 128] });
  if (/^[\da-f]+$/.test(commit)) return commit;
  throw new BridgeError("INVALID_INPUT", `this repository has no commit ${quote(typed)}. Check the name. ${fetchAll}.`);
}

/** Read from the commit itself: a shallow clone passes its oldest commit off as the first, which adds every file. */
async function parentOf(run: Git, commit: string): Promise<string> {
  const parent = /^tree \w+\nparent (\w+)/.exec(await run(["cat-file", "commit", commit]))?.[1];
  return parent ? commitOf(run, parent) : run(["hash-object", "-t", "tree", "--stdin"]);
}

async function forkOf(run: Git, from: string, commit: string): Promise<string> {
  const fork = await run(["merge-base", await commitOf(run, from), commit], { answers: [0, 1] });
  if (fork) return fork;
  throw new BridgeError("INVALID_INPUT", `the two ends of the range have no commit in common. ${fetchAll}.`);
}

async function committed(
  run: Git,
  { base, commit }: Span,
  root: string,
  rules: readonly DenyRule[],
): Promise<Pick<Content, "patch" | "files" | "leftOut">> {
  const diff = ["diff-tree", "-r", "--find-renames", base, commit];
  const listed = await run([...diff, "--name-status", "-z"]);
  const denier = denierOf(rules);
  const files: string[] = [];
  const leftOut: Change["leftOut"][number][] = [];
  for (const [, ...names] of listed.matchAll(/(?:R\d+\0([^\0]+)|\w+)\0([^\0]+)\0/gy)) {
    // A denied file that was moved would otherwise go whole, as a new one.
    const paths = names.filter(Boolean);
    const rule = paths.map((path) => denier(join(root, path))).find(Boolean);
    if (rule) leftOut.push(...paths.map((path) => ({ path, reason: `denied by ${printable(rule.source)}` })));
    else files.push(...paths.slice(-1));
  }
  const excluded = leftOut.map(({ path }) => `:(exclude,literal)${path}`);
  return { files, leftOut, patch: await run([...diff, "--patch", "--", ...excluded]) };
}

async function uncommitted(root: string, rules: readonly DenyRule[]): Promise<Content> {
  const { changes, patch } = await uncommittedChanges(root, rules);
  return {
    intent: "",
    patch: patch.toString(),
    files: changes.flatMap(({ path, objection }) => (objection ? [] : path)),
    leftOut: changes.flatMap(({ path, objection }) => (objection ? { path, reason: objection } : [])),
  };
}
