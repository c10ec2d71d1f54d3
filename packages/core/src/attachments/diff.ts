import { existsSync } from "node:fs";
import { cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { BridgeError, type GitOptions, hasCode, plural, printable, quote, quotePath } from "@bridge-harness/system";
import { type DenyRule, denierOf } from "../guards/deny-rules.ts";
import { holdsSecret, looksLikeSecret } from "../guards/secret-files.ts";
import { projectRoot } from "../identity/project.ts";
import { largestAttachment } from "../limits.ts";
import { askGit, diffOfWork, isRepository } from "./git.ts";

export interface Diff {
  readonly name: string;
  readonly content: Buffer;
  /** For the sender: which files it holds, and which it does not. */
  readonly summary: string;
}

export interface Change {
  /** From the repository's root. */
  readonly path: string;
  readonly isNew: boolean;
  /** Git's index does not list it. */
  readonly isUntracked?: boolean;
  /** Why it stays out of the diff. */
  objection?: string;
}

type Git = (args: readonly string[], options?: GitOptions) => Promise<Buffer>;

/** Whatever the person's settings, `git apply` takes the result. */
const plainDiff = ["--binary", "--unified=3", "--no-color", "--no-ext-diff", "--no-textconv", "--submodule=short"];
const prefixes = ["--src-prefix=a/", "--dst-prefix=b/"];
const diff = ["diff", "--ignore-submodules=dirty"];
const mostNamed = 20;

/** The uncommitted work as an attachment. */
export async function uncommittedDiff(cwd: string, rules: readonly DenyRule[]): Promise<Diff> {
  const root = projectRoot(cwd);
  if (!isRepository(root)) {
    throw new BridgeError("INVALID_INPUT", `${diffOfWork} needs a git repository, and ${quote(root)} is in none.`);
  }
  const { changes, patch } = await uncommittedChanges(root, rules);
  return described(root, changes, patch);
}

/**
 * All that differs from HEAD, with the new files that git does not ignore, but for the files that `rules` deny and new
 * ones that look like secrets. The person's index is left as it is.
 */
export async function uncommittedChanges(
  root: string,
  rules: readonly DenyRule[],
): Promise<{ readonly changes: readonly Change[]; readonly patch: Buffer }> {
  const line = async (...args: string[]): Promise<string> => (await askGit(root, args)).toString().trim();
  const index = resolve(root, await line("rev-parse", "--git-path", "index"));
  const base =
    (await line("rev-parse", "--verify", "-q", "HEAD")) || (await line("hash-object", "-t", "tree", "--stdin"));
  const ownIndex = join(await mkdtemp(join(tmpdir(), "bridge-harness-")), "index");
  const git: Git = (args, options) =>
    askGit(root, args, { ...options, answers: [0], variables: { GIT_INDEX_FILE: ownIndex } });
  try {
    // Git goes by the index's own time to notice an edit that was made in the same instant.
    if (existsSync(index)) await cp(index, ownIndex, { preserveTimestamps: true });
    const changes = await changesSince(git, base);
    const denier = denierOf(rules);
    for (const change of changes) change.objection = await objectionTo(change, join(root, change.path), denier);
    const added = await addUntracked(git, changes);
    await objectToMoves(git, base, changes);
    for (const change of changes) {
      if (change.objection || change.isNew || !(await looksLikeSecret(join(root, change.path)))) continue;
      if (await gainsSecret(git, base, change)) change.objection = "its change adds what looks like a secret";
    }
    const excluded = changes.filter(
      (change) => change.objection && (added.has(change) || !(change.isNew && change.isUntracked)),
    );
    return { changes, patch: await patchOf(git, base, excluded) };
  } finally {
    await rm(dirname(ownIndex), { recursive: true, force: true });
  }
}

async function changesSince(git: Git, base: string): Promise<Change[]> {
  const known = await git([...diff, "--name-status", "--no-renames", "-z", base, "--"]);
  const others = await git(["ls-files", "--others", "--exclude-standard", "-z"]);
  const changes = new Map<string, Change>();
  for (const [, status, path = ""] of known.toString().matchAll(/(\w+)\0([^\0]+)\0/g))
    changes.set(path, { path, isNew: status === "A" });
  // After `git rm --cached`, a committed file is in both lists.
  for (const path of others.toString().split("\0").filter(Boolean))
    changes.set(path, { path, isNew: !changes.has(path), isUntracked: true });
  return [...changes.values()];
}

async function objectionTo(
  { path, isNew }: Change,
  absolute: string,
  denier: (path: string) => DenyRule | undefined,
): Promise<string | undefined> {
  if (path.endsWith("/")) return "a repository of its own";
  const rule = denier(absolute);
  if (rule) return `denied by ${printable(rule.source)}`;
  return isNew && (await looksLikeSecret(absolute)) ? "new, and looks like a secret" : undefined;
}

async function addUntracked(git: Git, changes: readonly Change[]): Promise<Set<Change>> {
  const added = changes.filter(({ isUntracked, objection }) => isUntracked && !objection);
  if (added.length > 0) {
    const input = added.map(({ path }) => `:(literal)${path}\0`).join("");
    await git(["add", "--intent-to-add", "--sparse", "--pathspec-from-file=-", "--pathspec-file-nul"], { input });
  }
  return new Set(added);
}

/** A denied file that was moved would otherwise go whole, as a new one. */
async function objectToMoves(git: Git, base: string, changes: readonly Change[]): Promise<void> {
  if (!changes.some(({ objection, isNew }) => objection && !isNew)) return;
  const byPath = new Map(changes.map((change) => [change.path, change]));
  const moves = await git([...diff, "--name-status", "--find-renames", "--diff-filter=R", "-z", base, "--"]);
  for (const [, from = "", to = ""] of moves.toString().matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g)) {
    const moved = byPath.get(to);
    if (moved && byPath.get(from)?.objection) moved.objection ??= `moved from ${quotePath(from)}`;
  }
}

async function gainsSecret(git: Git, base: string, { path }: Change): Promise<boolean> {
  const patch = await git([...diff, ...plainDiff, "--text", base, "--", `:(literal)${path}`]);
  const lines = patch.toString().split("\n");
  return holdsSecret(lines.flatMap((line) => (line.startsWith("+") ? line.slice(1) : [])).join("\n"));
}

async function patchOf(git: Git, base: string, leftOut: readonly Change[]): Promise<Buffer> {
  const excluded = leftOut.map(({ path }) => `:(exclude,literal)${path}`);
  try {
    return await git([...diff, ...plainDiff, ...prefixes, base, "--", ...excluded], { mostBytes: largestAttachment });
  } catch (error) {
    if (!hasCode(error, "GIT_OUTPUT_TOO_LARGE")) throw error;
    const cause = "the diff is over the limit on an attachment, 25 MiB";
    throw new BridgeError("ATTACHMENT_TOO_LARGE", `${cause}. Have git ignore large files, or attach a part.`);
  }
}

function described(root: string, changes: readonly Change[], patch: Buffer): Diff {
  const leftOut = changes.filter(({ objection }) => objection);
  const absences = leftOut.length > 0 ? ` These were left out: ${listed(leftOut)}.` : "";
  if (patch.length === 0) {
    const what = absences ? "nothing else" : "nothing";
    throw new BridgeError(
      "INVALID_INPUT",
      `${diffOfWork} is empty: ${what} in ${quote(root)} is uncommitted.${absences}`,
    );
  }
  // A reviewer must not take the patch for the whole change. `git apply` skips what comes before the first file.
  const heading =
    absences && `This patch leaves out ${plural(leftOut.length, "file")} that its sender could not attach.\n\n`;
  return {
    name: "uncommitted.diff",
    content: heading ? Buffer.concat([Buffer.from(heading), patch]) : patch,
    summary: `${diffOfWork} holds ${listed(changes.filter(({ objection }) => !objection))}.${absences}`,
  };
}

function listed(changes: readonly Change[]): string {
  const names = changes
    .slice(0, mostNamed)
    .map(({ path, objection }) => quotePath(path) + (objection ? ` (${objection})` : ""));
  return `${names.join(", ")}${changes.length > mostNamed ? ` and ${changes.length - mostNamed} more` : ""}`;
}
