import { BridgeError, type GitOptions, git, runGit } from "@bridge-harness/system";
import type { Settings } from "../settings/settings.ts";
import { checkVariable } from "../settings/variables.ts";

/** For what only we do, such as switching a worktree: a hook that failed would leave that half done. */
export const noHooks: readonly string[] = ["-c", "core.hooksPath=/dev/null"];

/** `merge-tree --write-tree` came with this. */
const oldestGit = "2.38";
const nobody = { NAME: "bridge-harness", EMAIL: "bridge-harness@localhost" };

export type Merge = { readonly tree: string } | { readonly conflicts: readonly string[] };

/** The person's clone, with their identity and their settings. Nothing here touches a checkout. */
export class Repository {
  readonly settings: Settings;
  /** It has no key, since hooks run what agents wrote. */
  readonly env: NodeJS.ProcessEnv;
  readonly #signs: boolean;

  private constructor(settings: Settings, env: NodeJS.ProcessEnv, signs: boolean) {
    this.settings = settings;
    this.env = env;
    this.#signs = signs;
  }

  static async open(settings: Settings): Promise<Repository> {
    const env: NodeJS.ProcessEnv = { ...settings.variables, [checkVariable]: settings.id };
    const ask = (...args: string[]): Promise<string> => git(settings.source, args, { env, answers: [0, 1, 128] });
    const [version, identity, signs] = await Promise.all([
      ask("version"),
      ask("var", "GIT_COMMITTER_IDENT"),
      ask("config", "--type=bool", "commit.gpgSign"),
    ]);
    if (version.replace(/^\D+/, "").localeCompare(oldestGit, "en", { numeric: true }) < 0) {
      throw new BridgeError(
        "GIT_TOO_OLD",
        `landing needs git ${oldestGit} or later, and this is ${version}. Upgrade it.`,
      );
    }
    // As on a fresh machine in CI.
    for (const [part, value] of identity ? [] : Object.entries(nobody)) {
      env[`GIT_AUTHOR_${part}`] = env[`GIT_COMMITTER_${part}`] = value;
    }
    return new Repository(settings, env, signs === "true");
  }

  git(args: readonly string[], options?: GitOptions): Promise<string> {
    return this.gitIn(this.settings.source, args, options);
  }

  gitIn(folder: string, args: readonly string[], options?: GitOptions): Promise<string> {
    return git(folder, args, { env: this.env, ...options });
  }

  async contains(commit: string, ancestor: string): Promise<boolean> {
    if (commit === ancestor) return true;
    const args = ["merge-base", "--is-ancestor", ancestor, commit];
    return (await runGit(this.settings.source, args, { env: this.env, answers: [0, 1] })).code === 0;
  }

  async merge(ours: string, theirs: string): Promise<Merge> {
    const args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs];
    const { code, stdout } = await runGit(this.settings.source, args, { env: this.env, answers: [0, 1] });
    const [tree, ...conflicts] = stdout.toString().split("\0").filter(Boolean);
    if (!tree) throw new BridgeError("GIT_FAILED", `git cannot merge ${theirs} into ${ours}: one of them is missing.`);
    return code === 0 ? { tree } : { conflicts };
  }

  /** A commit of the person's, signed if theirs are. It is on no branch yet. */
  commit(tree: string, parents: readonly string[], message: string): Promise<string> {
    const options = [...(this.#signs ? ["-S"] : []), ...parents.flatMap((parent) => ["-p", parent])];
    return this.git(["commit-tree", ...options, tree], { input: message });
  }

  /** Takes lines of `git update-ref --stdin`. One that names an old value is refused if the ref has another. */
  async updateRefs(reason: string, lines: readonly string[]): Promise<void> {
    const input = lines.map((line) => `${line}\n`).join("");
    await this.git(["update-ref", "--create-reflog", "-m", reason, "--stdin"], { input });
  }

  /** By name: the refs that match, with the worktree that has each checked out. */
  async refs(...patterns: string[]): Promise<Map<string, Ref>> {
    const format = "--format=%(refname)%00%(objectname)%00%(tree)%00%(worktreepath)";
    const lines = (await this.git(["for-each-ref", format, ...patterns])).split("\n").filter(Boolean);
    return new Map(
      lines.map((line) => {
        const [name = "", commit = "", tree = "", checkout] = line.split("\0");
        return [name, { commit, tree, checkout: checkout || undefined }];
      }),
    );
  }
}

export interface Ref {
  readonly commit: string;
  readonly tree: string;
  readonly checkout?: string;
}
