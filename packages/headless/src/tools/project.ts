import { existsSync, lstatSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { type Access, type DenyRule, type DenyRules, denierOf, looksLikeSecret } from "@bridge-harness/core/guards";
import {
  isCommitted,
  isIgnoredUnder,
  isRepository,
  isWithin,
  projectRoot,
  realPath,
} from "@bridge-harness/core/internal";
import { BridgeError, git, quote } from "@bridge-harness/system";
import type { Turn } from "../backend.ts";

/** Other hidden files and folders hold what a host or a shell runs later, or the rules that confine this worker. */
const ordinaryHidden =
  /^\.(github|changeset|gitignore|gitkeep|dockerignore|editorconfig|nvmrc|env\.example|(prettier|eslint)[\w.]*)$/;

/** The files that a model at `read` or `edit` may reach. */
export class Project {
  readonly root: string;
  readonly #cwd: string;
  readonly #turn: Turn;
  readonly #denier: Record<Access, (path: string) => DenyRule | undefined>;

  constructor(turn: Turn, rules: DenyRules) {
    this.#cwd = realPath(turn.cwd);
    this.root = projectRoot(this.#cwd);
    this.#turn = turn;
    const denierFor = (access: Access) => denierOf(rules({ cwd: this.#cwd, env: turn.env, access }));
    this.#denier = { read: denierFor("read"), edit: denierFor("edit") };
  }

  /** The real path of what the model named. Rejects with the reason if it may not read that. */
  async toRead(typed: string): Promise<string> {
    const named = resolve(this.#cwd, typed);
    const path = realPath(named);
    const cause =
      this.#closedBecause(named) ??
      ((await isIgnoredUnder(this.root, path)) ? "is ignored by git" : undefined) ??
      ((await this.isNewSecret(path)) ? "looks like a secret, and is not committed" : undefined);
    if (cause) throw refusal(typed, cause);
    return path;
  }

  async toChange(typed: string): Promise<string> {
    const path = await this.toRead(typed);
    const rule = this.#denier.edit(resolve(this.#cwd, typed));
    if (rule) throw refusal(typed, `is denied by ${rule.source}`);
    if (!this.#mayHoldSettings(path)) return path;
    throw refusal(typed, "is hidden, and may hold settings that grant permissions or run commands");
  }

  /** For tools that keep to the project's unignored files by themselves: whether a rule or a secret closes `path`. */
  async hides(path: string): Promise<boolean> {
    if (!isWithin(this.root, path)) return false;
    if (this.#denier.read(path)) return true;
    return existsSync(path) && lstatSync(path).isFile() && this.isNewSecret(path);
  }

  /** Likewise, whether `path` must not be changed. */
  protects(path: string): boolean {
    return isWithin(this.root, path) && (this.#denier.edit(path) !== undefined || this.#mayHoldSettings(path));
  }

  /** For a path that git listed, and so does not ignore. */
  isOpen(path: string): boolean {
    return this.#closedBecause(path) === undefined;
  }

  async isNewSecret(path: string): Promise<boolean> {
    return (await looksLikeSecret(path)) && !(await isCommitted(path));
  }

  /** A path as the model should name it. */
  nameOf(path: string): string {
    return relative(this.#cwd, path).replaceAll(sep, "/");
  }

  /** An exit with 1 is git's "nothing found". */
  git(folder: string, args: readonly string[]): Promise<string> {
    const { env, signal } = this.#turn;
    const limits = { timeoutMs: 30_000, mostBytes: 32 * 1024 * 1024 };
    return git(folder, ["-c", "core.fsmonitor=false", ...args], { env, signal, answers: [0, 1], ...limits });
  }

  #closedBecause(named: string): string | undefined {
    const path = realPath(named);
    if (!isWithin(this.root, path)) return "is outside the project";
    const names = this.#namesIn(path);
    if (names.includes(".git")) return "is git's own";
    if (!isRepository(this.root) && names.some((name) => name.startsWith("."))) {
      return "is hidden, and outside git nothing says that it is no secret";
    }
    const rule = this.#denier.read(named);
    return rule && `is denied by ${rule.source}`;
  }

  #mayHoldSettings(path: string): boolean {
    return this.#namesIn(path).some((name) => name.startsWith(".") && !ordinaryHidden.test(name));
  }

  #namesIn(path: string): string[] {
    return relative(this.root, path).toLowerCase().split(sep);
  }
}

export function refusal(typed: string, cause: string): BridgeError {
  return new BridgeError("NOT_ALLOWED", `${quote(typed)} ${cause}. Do without it, or say that you cannot.`);
}
