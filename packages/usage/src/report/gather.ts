import type { Bridge, RosterEntry } from "@bridge-harness/core";
import type { Delay } from "@bridge-harness/core/internal";
import { git, hasCode } from "@bridge-harness/system";
import { listTasks, type Task } from "@bridge-harness/tasks";
import pLimit from "p-limit";
import { covers } from "../budgets/needs.ts";
import { readBudgets } from "../budgets/set.ts";
import type { OwnPrices } from "../costs/prices.ts";
import { eachEntry, readUsage, withUsage } from "../costs/read.ts";
import { type Spending, totalOf } from "../costs/spending.ts";
import { type Branch, type LandedTask, type OtherTask, type Report, type Size, standingOfTask } from "./report.ts";

export interface ReportQuery {
  readonly repository: string;
  /** A checkout of it, in which commits are measured. */
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  /** The id of the person whose needs it lists. */
  readonly person: string;
  readonly since: number;
  /** Only this team's agents. */
  readonly team?: string;
  /** Default: those that are unfinished, or ended since then. */
  readonly tasks?: readonly Task[];
  readonly prices?: OwnPrices;
  /** Looks up the landing branches that the tasks name. */
  branchesOf(names: readonly string[]): Promise<readonly Branch[]>;
}

type Costed = Task & { readonly usage?: Spending };

export async function gatherReport(bridge: Bridge, query: ReportQuery): Promise<Report> {
  const { repository, since, team, prices } = query;
  const [board, roster, attention, delays, budgets, agents] = await Promise.all([
    query.tasks ?? listTasks(bridge, repository).then((all) => all.filter((task) => isOfPeriod(task, since))),
    bridge.agents({ all: true }),
    bridge.attention(query.person),
    bridge.ledger.delays(),
    readBudgets(bridge, prices),
    readUsage(bridge, "agent", query),
  ]);
  const tasks = await withUsage(bridge, board, prices);
  const landed = tasks.filter((task) => task.landed).sort((a, b) => a.since - b.since);
  const spenders = new Set<string>();
  await eachEntry(bridge, query, ({ sheet }) => spenders.add(sheet.agent));

  const byId = new Map(roster.map((agent) => [agent.id, agent]));
  const isOurs = (agent: RosterEntry): boolean => agent.repository === repository && (!team || agent.team === team);
  // An agent that has been retired is on no roster, and then nothing says that it was another repository's.
  const mayBeOurs = ({ id }: { readonly id: string }): boolean => {
    const agent = byId.get(id);
    return !agent || agent.host === "human" || spenders.has(id) || isOurs(agent);
  };
  return {
    since,
    landed: await pLimit(4).map(landed, (task) => landedTask(task, query)),
    notLanded: tasks.filter((task) => !task.landed).map(otherTask),
    rounds: tasks.reduce((all, { rounds = 0 }) => all + rounds, 0),
    delays: delays
      .map((delay) => ({ delay, end: endOf(delay, byId.get(delay.agent.id)) }))
      .filter(({ delay, end }) => end >= since && mayBeOurs(delay.agent))
      .map(({ delay, end }) => ({ ...delay, lostMs: end - Math.max(delay.since, since) })),
    usage: totalOf(agents),
    agents,
    budgets: budgets.filter(
      (budget) =>
        budget.agents.some((id) => spenders.has(id)) || roster.some((each) => isOurs(each) && covers(budget, each)),
    ),
    needs: attention.needs.filter((need) => (need.repository ? need.repository === repository : mayBeOurs(need.agent))),
    branches: await query.branchesOf([...new Set(landed.flatMap(({ into }) => into ?? []))]),
  };
}

function isOfPeriod(task: Task, since: number): boolean {
  return task.since >= since || ["open", "blocked", "working"].includes(task.state);
}

/** One with no end lasts until now, unless its agent has gone offline or on to other things since. */
function endOf({ kind, since, until }: Delay, agent: RosterEntry | undefined): number {
  if (until !== undefined) return Math.min(until, Math.max(since, Date.now()));
  const lasts = {
    dialog: agent?.status === "waiting",
    limit: agent?.status !== "offline" && agent?.failure,
    restart: agent?.status === "offline",
  };
  return Math.max(since, lasts[kind] ? Date.now() : agent?.status === "offline" ? agent.seenAt : since);
}

async function landedTask(task: Costed, query: ReportQuery): Promise<LandedTask> {
  const { id, title, assignee, rounds = 0, usage, into, commit, result } = task;
  // A check that was weakened still passes, so what the landing has pointed out in the result is repeated.
  const notes = result?.match(/^Note: it changes .*/gm) ?? [];
  return { id, title, assignee, into, commit, size: await sizeOf(task, query), rounds, usage, notes };
}

function otherTask(task: Costed): OtherTask {
  const { id, title, assignee, state, branch, rounds = 0, usage, result, stuck } = task;
  const why = state === "failed" || state === "cancelled" ? result?.slice(-1000) : stuck;
  return { id, title, assignee, state, standing: standingOfTask(task), why, branch, rounds, usage };
}

async function sizeOf({ base, commit }: Task, { cwd, env }: ReportQuery): Promise<Size | undefined> {
  if (!base || !commit) return undefined;
  try {
    const args = ["diff-tree", "-r", "--numstat", "--find-renames", "--end-of-options", base, commit];
    const files = (await git(cwd, args, { env })).split("\n").filter(Boolean);
    // A binary file has dashes for its lines.
    const lines = (column: number): number =>
      files.reduce((all, file) => all + (Number(file.split("\t")[column]) || 0), 0);
    return { files: files.length, added: lines(0), removed: lines(1) };
  } catch (error) {
    if (hasCode(error, "GIT_FAILED")) return undefined;
    throw error;
  }
}
