// What the person had when they started the work. It is kept in the home, where no edit of the repository reaches it.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { personOf } from "@bridge-harness/connect/internal";
import { bridgeHome, git } from "@bridge-harness/system";
import { readStored, saveFile } from "@bridge-harness/system/files";
import { type Format, toStored } from "@bridge-harness/system/json";
import * as z from "zod/mini";
import { reviewersIn } from "./reviewers.ts";
import { withoutKeys, writable } from "./variables.ts";

/** A team file's `work`, apart from the landing branch. */
export interface Work {
  readonly setup?: string;
  readonly check?: string;
  /** `role:NAME`, an agent or `user`; or a list of these, who must all approve. */
  readonly review?: string | readonly string[];
  readonly remote?: string;
}

export interface Settings {
  /** Names the queue: one for each home, clone and landing branch. */
  readonly id: string;
  /** The person's checkout, and its `.git`. */
  readonly source: string;
  readonly commonFolder: string;
  readonly into: string;
  /** `branch` is absent for a detached `HEAD`. */
  readonly base: { readonly branch?: string; readonly commit: string };
  /** The first base. No task has landed before it. */
  readonly origin: string;
  /** Absent if agents were only spawned, with no team. */
  readonly work?: Work;
  /** Paths whose change is pointed out. */
  readonly watched: readonly string[];
  /** The person's variables, without their keys. Most are stored by name alone, and get their value from the reader. */
  readonly variables: Readonly<Record<string, string>>;
  readonly startedAt: number;
}

/** How the check went on the landing branch, for the settings of `startedAt`. */
export interface FirstCheck {
  readonly startedAt: number;
  readonly passed: boolean;
  readonly output: string;
}

export const defaultLandingBranch = "team/work";

const maybeText = z.optional(z.string());
const review = z.optional(z.union([z.string(), z.readonly(z.array(z.string()))]));
const settingsFormat: Format<Settings & { readonly unwritten?: string[] }> = {
  schema: z.object({
    id: z.string(),
    source: z.string(),
    commonFolder: z.string(),
    into: z.string(),
    base: z.object({ branch: maybeText, commit: z.string() }),
    origin: z.string(),
    work: z.optional(z.object({ setup: maybeText, check: maybeText, review, remote: maybeText })),
    watched: z.array(z.string()),
    variables: z.record(z.string(), z.string()),
    unwritten: z.optional(z.array(z.string())),
    startedAt: z.number(),
  }),
};
const firstCheckFormat: Format<FirstCheck> = {
  schema: z.object({ startedAt: z.number(), passed: z.boolean(), output: z.string() }),
};

export async function locate(
  cwd: string,
  into: string,
  env: NodeJS.ProcessEnv,
): Promise<Pick<Settings, "id" | "commonFolder">> {
  const commonFolder = await git(cwd, ["rev-parse", "--path-format=absolute", "--git-common-dir"], { env });
  const digest = createHash("sha256").update([personOf(env).id, commonFolder, into].join("\0"));
  return { id: digest.digest("hex").slice(0, 12), commonFolder };
}

export function folderOf(id: string, env: NodeJS.ProcessEnv): string {
  return join(bridgeHome(env), "landing", id);
}

export function readSettings(id: string, env: NodeJS.ProcessEnv): Settings | undefined {
  const stored = readStored(settingsFormat, join(folderOf(id, env), "work.json"));
  if (!stored) return undefined;
  const { unwritten = [], ...settings } = stored;
  const own = Object.entries(withoutKeys(env)).filter(([name]) => unwritten.includes(name));
  return { ...settings, variables: { ...Object.fromEntries(own), ...settings.variables } };
}

export function saveSettings(settings: Settings, env: NodeJS.ProcessEnv): Promise<void> {
  const variables = writable(settings.variables);
  const unwritten = Object.keys(settings.variables).filter((name) => !(name in variables));
  const stored = toStored(settingsFormat, { ...settings, variables, unwritten });
  return saveFile(join(folderOf(settings.id, env), "work.json"), stored);
}

export function readFirstCheck({ id, startedAt }: Settings, env: NodeJS.ProcessEnv): FirstCheck | undefined {
  const found = readStored(firstCheckFormat, join(folderOf(id, env), "first-check.json"));
  return found?.startedAt === startedAt ? found : undefined;
}

export function saveFirstCheck(id: string, check: FirstCheck, env: NodeJS.ProcessEnv): Promise<void> {
  return saveFile(join(folderOf(id, env), "first-check.json"), toStored(firstCheckFormat, check));
}

/** Whose approval a task needs, in order. */
export function reviewsOf({ work }: Settings): string[] {
  return reviewersIn(work?.review || undefined);
}

/** Holds a checkout for each reviewer. No worktree of an agent's can have this name. */
export function reviewsFolder({ source, id }: Settings): string {
  return join(`${source}.worktrees`, `_reviews-${id.slice(0, 6)}`);
}
