import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { withoutSecrets } from "@bridge-harness/core/guards";
import { quotePath } from "@bridge-harness/system";
import { saveFile } from "@bridge-harness/system/files";
import { noHooks, type Ref, type Repository } from "../history/repository.ts";
import type { Settings } from "../settings/settings.ts";
import { namedIn } from "../settings/variables.ts";
import { hasIncludes } from "../worktrees/fill.ts";
import { fillWorktree, type OwnWorktree, worktreeFor, worktreeVariables } from "../worktrees/index.ts";
import { runCommand } from "./command.ts";

export interface Checked {
  readonly passed: boolean;
  /** For a model or the person: which command ended how, and the end of its output. */
  readonly report: string;
}

const logsKeptMs = 7 * 24 * 60 * 60_000;

/** The name of the worktree in which a queue's checks run. */
export function checkerName({ into }: Settings): string {
  return `check ${into}`;
}

/** Runs the set-up and the check on a commit, as in a fresh clone. Its caller runs one at a time. */
export class Checker {
  readonly #repository: Repository;
  readonly #folder: string;
  /** By tree, for the landing branch alone. */
  readonly #failures = new Map<string, Checked[]>();
  #worktree: OwnWorktree | undefined;
  #hasIncludes = false;

  constructor(repository: Repository, home: string) {
    this.#repository = repository;
    this.#folder = join(home, "checks");
  }

  /** Whether checking this tree would run anything. */
  isDue(tree: string): boolean {
    return Boolean(this.#repository.settings.work?.check) && !existsSync(this.#fileOf(tree, "passed"));
  }

  /** A tree that has passed is not checked again. One that has failed is, as it may have been bad luck. */
  async check({ commit, tree }: Ref, signal: AbortSignal): Promise<Checked> {
    const { setup, check } = this.#repository.settings.work ?? {};
    if (!check || !this.isDue(tree)) return { passed: true, report: "" };
    const worktree = await this.#checkOut(commit);
    for (const command of setup ? [setup, check] : [check]) {
      const keys = namedIn(command, process.env);
      const env = { ...keys, ...this.#repository.env, ...worktreeVariables(worktree) };
      const { passed, ending, output, log } = await runCommand({ command, cwd: worktree.root, env, signal });
      if (passed) continue;
      const file = this.#fileOf(tree, "log");
      await saveFile(file, log, { fsync: false });
      const rest = log.length > Buffer.byteLength(output) + 100 ? ` All of its output is in ${quotePath(file)}.` : "";
      return { passed, report: `\`${command}\` ${ending}.${rest}\n${withoutSecrets(output, env)}`.trim() };
    }
    await saveFile(this.#fileOf(tree, "passed"), "", { fsync: false });
    return { passed: true, report: "" };
  }

  /** The landing branch is taken to fail only after two tries, since tasks are excused by that. */
  async checkTip(tip: Ref, signal: AbortSignal): Promise<Checked> {
    const failures = this.#failures.get(tip.tree) ?? [];
    this.#failures.set(tip.tree, failures);
    for (;;) {
      if (failures[1] && this.isDue(tip.tree)) return failures[1];
      const checked = await this.check(tip, signal);
      if (checked.passed) return checked;
      failures.push(checked);
    }
  }

  async removeOldLogs(): Promise<void> {
    for (const name of existsSync(this.#folder) ? await readdir(this.#folder) : []) {
      const file = join(this.#folder, name);
      if (Date.now() - (await stat(file)).mtimeMs > logsKeptMs) await rm(file);
    }
  }

  /** Ignored files go too: what an earlier check built must not make this one pass. */
  async #checkOut(commit: string): Promise<OwnWorktree> {
    const repository = this.#repository;
    const { settings, env } = repository;
    if (!this.#worktree || !existsSync(join(this.#worktree.root, ".git"))) {
      const request = { name: checkerName(settings), cwd: settings.source, into: settings.into, detachedAt: commit };
      this.#worktree = await worktreeFor(request, env);
      // This fails at the top of a bare repository, which `fillWorktree` knows how to treat.
      this.#hasIncludes = await hasIncludes(settings.source, env).catch(() => true);
    }
    const { root } = this.#worktree;
    await repository.gitIn(root, [...noHooks, "checkout", "--quiet", "--force", "--detach", commit]);
    await repository.gitIn(root, ["clean", "--quiet", "-dx", "--force", "--force"]);
    if (this.#hasIncludes || existsSync(join(root, ".gitmodules"))) await fillWorktree(root, env);
    return this.#worktree;
  }

  #fileOf(tree: string, ending: "passed" | "log"): string {
    const { setup, check } = this.#repository.settings.work ?? {};
    const name = createHash("sha256").update(JSON.stringify([tree, setup, check]));
    return join(this.#folder, `${name.digest("hex").slice(0, 32)}.${ending}`);
  }
}
