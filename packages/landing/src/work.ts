// How a team's work is started, read and stopped. The queue itself runs under the keeper.
import { existsSync } from "node:fs";
import { readdir, rmdir } from "node:fs/promises";
import { join } from "node:path";
import { type Agent, realPath, repositoryOf } from "@bridge-harness/core/internal";
import { drop, isKept, keep } from "@bridge-harness/keeper";
import { BridgeError, git, quote } from "@bridge-harness/system";
import { steward } from "@bridge-harness/tasks/internal/steward";
import { checkerName } from "./checks/checker.ts";
import { findBase, restartAtBase } from "./history/base.ts";
import { LandingBranch } from "./history/branch.ts";
import { Repository } from "./history/repository.ts";
import { Needs } from "./queue/needs.ts";
import { connectSteward } from "./settings/enrolment.ts";
import {
  defaultLandingBranch,
  locate,
  readFirstCheck,
  readSettings,
  reviewsFolder,
  type Settings,
  saveSettings,
  type Work,
} from "./settings/settings.ts";
import { namedIn, withoutKeys, writable } from "./settings/variables.ts";
import { ownWorktree, worktreePlace, worktreeVariables } from "./worktrees/index.ts";
import { commitOf } from "./worktrees/landed.ts";
import { sourceOf } from "./worktrees/place.ts";

export interface WorkPlace {
  /** Any folder of the repository. */
  readonly cwd: string;
  /** The landing branch. Default: `team/work`. */
  readonly into?: string;
}

export interface WorkRequest extends WorkPlace {
  /** What the person has declared. Without it, what they declared before stays as it is, and so does its base. */
  readonly work?: Work;
  /** Paths in the repository whose change is pointed out, beside hidden ones. */
  readonly watched?: readonly string[];
}

export interface WorkState {
  readonly into: string;
  /** A branch, or a commit if the person was on none. */
  readonly base: string;
  readonly work: Work;
  readonly tip: string;
  /** How many commits it has that the base lacks. */
  readonly ahead: number;
  /** How the check went before any task. Absent while it runs, and if there is none. */
  readonly baseCheck?: "passed" | "failed";
  readonly baseOutput?: string;
  readonly mergeCommand: string;
  /** Reviewers read their checkouts in here. */
  readonly reviewsFolder: string;
}

/** Records the base and the person's settings, makes the landing branch, and has the keeper run its queue. */
export async function startWork(
  request: WorkRequest,
  env: NodeJS.ProcessEnv,
): Promise<{ readonly state: WorkState; readonly previous?: Work }> {
  const { into = defaultLandingBranch, work, watched = [] } = request;
  const source = sourceOf(request.cwd);
  if (
    into.startsWith("-") ||
    (await git(source, ["check-ref-format", "--branch", into], { env, answers: [0, 128] })) !== into
  ) {
    throw new BridgeError("INVALID_INPUT", `${quote(into)} cannot be the name of a branch. Choose another work.into.`);
  }
  const place = await locate(source, into, env);
  const before = readSettings(place.id, env);
  let settings = before;
  if (work || !settings?.work) {
    const base = await findBase({ ...place, source, into, work }, before, env);
    const origin = before?.origin ?? base.commit;
    const variables = withoutKeys(env);
    settings = { ...place, source, into, base, origin, work, watched, variables, startedAt: Date.now() };
    const repository = await Repository.open(settings);
    if (before) await restartAtBase(repository, before);
    await new LandingBranch(repository, env).tip();
    await saveSettings(settings, env);
  }
  if (work || !isKept(env, keptName(settings))) await keepQueue(settings, env);
  return { state: await stateOf(settings, env), previous: before?.work };
}

/** From now on, the tasks of any agent of this home that runs in `root` are done only once they have landed. */
export async function enrolWorktree(
  { root, into }: { readonly root: string; readonly into?: string },
  env: NodeJS.ProcessEnv,
): Promise<void> {
  const settings = await settingsAt({ cwd: root, into }, env);
  if (!settings) throw new BridgeError("INVALID_INPUT", `no work has been started on ${into ?? defaultLandingBranch}.`);
  await asSteward(settings, env, (person) =>
    person.feature(steward).setFolders(repositoryOf(root), settings.id, (known) => [...known, realPath(root)]),
  );
}

/** Undefined if no work was ever started on that branch. */
export async function readWork(place: WorkPlace, env: NodeJS.ProcessEnv): Promise<WorkState | undefined> {
  const settings = await settingsAt(place, env);
  return settings && stateOf(settings, env);
}

/** Ends the queue and removes its own worktrees. Every ref stays, and unfinished tasks go on at the next start. */
export async function stopWork(place: WorkPlace, env: NodeJS.ProcessEnv): Promise<void> {
  const settings = await settingsAt(place, env);
  if (!settings) return;
  const { id, source } = settings;
  await drop(env, keptName(settings));
  await asSteward(settings, env, async (person) => {
    await person.feature(steward).setFolders(repositoryOf(source), id, () => []);
    await new Needs(person, id).publish();
  });
  const reviews = reviewsFolder(settings);
  const checkouts = existsSync(reviews) ? (await readdir(reviews)).map((name) => join(reviews, name)) : [];
  const own = [worktreePlace(checkerName(settings), source).folder, ...checkouts];
  for (const folder of own.filter(existsSync)) {
    await git(source, ["worktree", "remove", "--force", "--force", folder], { env });
  }
  // This fails unless the folder is empty.
  await Promise.allSettled([rmdir(reviews)]);
}

/** The check that the person declared for the worktree of `cwd`, with the variables that it is run with. */
export async function checkOf(
  cwd: string,
  env: NodeJS.ProcessEnv,
): Promise<{ readonly command: string; readonly env: NodeJS.ProcessEnv } | undefined> {
  const worktree = ownWorktree(cwd);
  const settings = worktree && (await settingsAt({ cwd: worktree.source, into: worktree.into }, env));
  const command = settings?.work?.check;
  return worktree && command ? { command, env: { ...settings.variables, ...worktreeVariables(worktree) } } : undefined;
}

/** Keys and most variables are never written down, so the queue has them in its own environment. It is started again to get new ones. */
async function keepQueue(settings: Settings, env: NodeJS.ProcessEnv): Promise<void> {
  const { id, into, work, variables } = settings;
  const name = keptName(settings);
  const written = writable(variables);
  const keys = Object.keys(namedIn(`${work?.setup} ${work?.check}`, env)).filter((key) => !(key in written));
  const inherits = Boolean(work?.remote) || Object.keys(variables).some((key) => !(key in written));
  if (inherits || keys.length > 0) await drop(env, name);
  const module = new URL("queue.js", import.meta.url);
  await keep(env, { name, title: `the landing of tasks on ${into}`, module, args: [id], keys, inherits });
}

async function settingsAt({ cwd, into }: WorkPlace, env: NodeJS.ProcessEnv): Promise<Settings | undefined> {
  return readSettings((await locate(cwd, into ?? defaultLandingBranch, env)).id, env);
}

async function stateOf(settings: Settings, env: NodeJS.ProcessEnv): Promise<WorkState> {
  const { source, into, base, work = {} } = settings;
  const range = ["--ignore-missing", `refs/heads/${into}`, `^${base.commit}`, "--"];
  const checked = readFirstCheck(settings, env);
  return {
    into,
    base: base.branch ?? base.commit,
    work,
    tip: (await commitOf(source, `refs/heads/${into}`, env)) ?? base.commit,
    ahead: Number(await git(source, ["rev-list", "--count", ...range], { env })),
    baseCheck: checked && (checked.passed ? "passed" : "failed"),
    baseOutput: checked?.output || undefined,
    mergeCommand: `git merge ${/^[\w./@+-]+$/.test(into) ? into : `'${into.replaceAll("'", "'\\''")}'`}`,
    reviewsFolder: reviewsFolder(settings),
  };
}

async function asSteward(
  settings: Settings,
  env: NodeJS.ProcessEnv,
  act: (person: Agent) => Promise<void>,
): Promise<void> {
  const person = await connectSteward(settings, env);
  await act(person).finally(() => person.close());
}

function keptName({ id }: Settings): string {
  return `landing-${id}`;
}
