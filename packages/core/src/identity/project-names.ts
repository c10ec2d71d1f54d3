import { BridgeError, quote } from "@bridge-harness/system";
import * as z from "zod/mini";
import type { Broker } from "../broker.ts";
import type { Link } from "../connection/link.ts";
import { withLock } from "../connection/lock.ts";
import { dayMs } from "../limits.ts";
import { fold } from "../protocol/names.ts";
import { Table } from "../protocol/table.ts";
import { profiles } from "./profiles.ts";
import { projectOf } from "./project.ts";
import { assignedProject, type Checkout, localCheckout } from "./repository.ts";

/** Which repository a project's name belongs to, and with it that project's rooms, history and reservations. */
interface ProjectName {
  readonly name: string;
  readonly repository: string;
  /** The checkout that took it, which keeps it when a new remote changes its repository's key. */
  readonly checkout: string;
  readonly expiresAt: number;
}

/** By folded name. */
export const projectNames: Table<ProjectName> = new Table(
  "project",
  z.object({ name: z.string(), repository: z.string(), checkout: z.string(), expiresAt: z.number() }),
);

/** Undefined unless a git checkout has taken this name. */
export async function repositoryOfProject(broker: Broker, project: string): Promise<string | undefined> {
  return (await projectNames.find(broker, [fold(project)]))?.repository;
}

/** What makes a project: each worktree, or each repository. */
export type ProjectScope = "worktree" | "repository";

/** The project of a checkout whose agent chose none: `api`, or `globex/api` if another repository has that name. */
export async function findProject(broker: Broker, checkout: Checkout, scope: ProjectScope): Promise<string> {
  return assignedProject(checkout) ?? (await pick(broker, checkout, namesFor(checkout, scope))).name;
}

/** Like `findProject`, and keeps the name from other repositories for as long as it may have mail or history. */
export async function takeProject(
  broker: Broker,
  { clock, limits }: Link,
  checkout: Checkout,
  scope: ProjectScope,
): Promise<string> {
  const assigned = assignedProject(checkout);
  if (assigned) return assigned;
  const names = namesFor(checkout, scope);
  const expiresAt = clock.latest + (Math.max(limits.historyDays, limits.unreadDays) + spareDays) * dayMs;
  const { repository } = checkout;
  const known = await ownName(broker, checkout, names);
  if (known?.repository === repository && known.expiresAt > expiresAt - dayMs) return nameIn(names, known);
  const busy = new BridgeError("BROKER_UNREACHABLE", `another client is still naming project ${quote(names[0])}.`);
  return withLock(broker, ["naming", fold(names[0])], busy, async () => {
    const { name, record } = await pick(broker, checkout, names);
    if ((await projectNames.look(broker, [fold(name)])) === "newer") return name;
    await projectNames.put(broker, [fold(name)], { checkout: checkout.id, ...record, name, repository, expiresAt });
    return name;
  });
}

/** The bridge may keep history for longer than this client's limits say. */
const spareDays = 60;

/** In order of preference. No other repository would want the last. */
type Names = readonly [plain: string, withOwner: string, withKey: string];

function namesFor({ root, repository, repositoryName, owner }: Checkout, scope: ProjectScope): Names {
  const plain = (scope === "repository" && repositoryName.slice(0, 200).trim()) || projectOf(root);
  const after = (prefix: string): string => `${prefix.slice(0, 50)}/${plain.slice(0, 200)}`;
  return [plain, after(owner), after(repository)];
}

async function pick(broker: Broker, checkout: Checkout, names: Names): Promise<{ name: string; record?: ProjectName }> {
  const record = await ownName(broker, checkout, names);
  if (record) return { name: nameIn(names, record), record };
  const [plain, withOwner, withKey] = names;
  const isFree = async (name: string): Promise<boolean> => !(await projectNames.find(broker, [fold(name)]));
  if ((await isFree(plain)) && !(await wasAnothers(broker, checkout, plain))) return { name: plain };
  return { name: (await isFree(withOwner)) ? withOwner : withKey };
}

async function ownName(broker: Broker, { id, repository }: Checkout, names: Names): Promise<ProjectName | undefined> {
  const records = await Promise.all(names.map((name) => projectNames.find(broker, [fold(name)])));
  return records.find((record) => record && (record.repository === repository || record.checkout === id));
}

/** A project keeps the spelling of its own folder. */
function nameIn(names: Names, record: ProjectName): string {
  return names.find((name) => fold(name) === fold(record.name)) ?? names[0];
}

/** Where a project has no record, the folders of its agents show whose rooms and history these are. */
async function wasAnothers(broker: Broker, { repository }: Checkout, name: string): Promise<boolean> {
  const users = (await profiles.list(broker))
    .filter((profile) => !profile.repository && fold(profile.project) === fold(name))
    .flatMap(({ cwd }) => localCheckout(cwd) ?? [])
    .filter(({ root }) => fold(projectOf(root)) === fold(name));
  return users.length > 0 && users.every((user) => user.repository !== repository);
}
