import { existsSync } from "node:fs";
import { cp, mkdtemp, rm } from "node:fs/promises";
import { devNull, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { BridgeError, hasCode, messageOf, printable, quote } from "@bridge-harness/system";
import { projectRoot } from "../identity/project.ts";
import { largestAttachment } from "../limits.ts";

/** Stands for the uncommitted work, in the place of a path. */
export const diffOfWork = "git:diff";

/** No approval was asked for this call, so it starts none of the repository's hooks. */
const noHooks = ["-c", "core.fsmonitor=false", "-c", `core.hooksPath=${devNull}`];
/** Whatever the person's settings, `git apply` takes the result. */
const plainDiff = ["--binary", "--no-color", "--no-ext-diff", "--no-textconv", "--src-prefix=a/", "--dst-prefix=b/"];

export const isRepository = (folder: string): boolean => existsSync(join(folder, ".git"));

/** An exit with 1 is git's "no", and gives no output. */
async function git(root: string, args: readonly string[], variables: NodeJS.ProcessEnv = {}): Promise<Buffer> {
  const { execFile } = await import("node:child_process");
  // Inside a git hook, these would point at another repository.
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, ...inherited } = process.env;
  const env = { ...inherited, ...variables };
  const options = {
    cwd: root,
    env,
    encoding: "buffer",
    maxBuffer: largestAttachment,
    timeout: 20_000,
    windowsHide: true,
  } as const;
  return new Promise((done, fail) => {
    execFile("git", [...noHooks, ...args], options, (error, stdout, stderr) => {
      if (!error || (error.code === 1 && stderr.length === 0)) return done(stdout);
      if (hasCode(error, "ERR_CHILD_PROCESS_STDIO_MAXBUFFER")) {
        const cause = "the diff is over the limit on an attachment, 25 MiB";
        return fail(
          new BridgeError("ATTACHMENT_TOO_LARGE", `${cause}. Have git ignore large files, or attach a part.`),
        );
      }
      const cause = hasCode(error, "ENOENT") ? "it is not on PATH" : stderr.toString().trim() || messageOf(error);
      fail(new BridgeError("GIT_FAILED", `git ${args[0]} failed in ${quote(root)}: ${printable(cause.slice(0, 500))}`));
    }).stdin?.end();
  });
}

/** `path` is from `root`. A tracked file is never ignored. */
export async function isIgnored(root: string, path: string): Promise<boolean> {
  // With `./`, a leading colon is no pathspec magic.
  return (await git(root, ["check-ignore", "--", `./${path}`])).length > 0;
}

/** All that differs from HEAD, with the new files that git does not ignore. The person's index is left as it is. */
export async function* uncommittedDiff(cwd: string): AsyncGenerator<Buffer> {
  const root = projectRoot(cwd);
  if (!isRepository(root)) {
    throw new BridgeError("INVALID_INPUT", `${diffOfWork} needs a git repository, and ${quote(root)} is in none.`);
  }
  const line = async (...args: string[]): Promise<string> => (await git(root, args)).toString().trim();
  const index = resolve(root, await line("rev-parse", "--git-path", "index"));
  const base =
    (await line("rev-parse", "--verify", "-q", "HEAD")) || (await line("hash-object", "-t", "tree", "--stdin"));
  const scratch = await mkdtemp(join(tmpdir(), "bridge-harness-"));
  try {
    const own = { GIT_INDEX_FILE: join(scratch, "index") };
    // Git goes by the index's own time to notice an edit that was made in the same instant.
    if (existsSync(index)) await cp(index, own.GIT_INDEX_FILE, { preserveTimestamps: true });
    await git(root, ["add", "--intent-to-add", "--all"], own);
    const diff = await git(
      root,
      ["diff", ...plainDiff, "--ignore-submodules=dirty", "--submodule=short", base, "--"],
      own,
    );
    if (diff.length === 0) {
      throw new BridgeError("INVALID_INPUT", `${diffOfWork} is empty: nothing in ${quote(root)} is uncommitted.`);
    }
    yield diff;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
