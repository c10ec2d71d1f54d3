// Unfinished work that nothing is going to move. It follows from the boards and the roster alone.
import {
  derivedId,
  type Inspection,
  isWaitedOut,
  type Need,
  type RosterEntry,
  wayBack,
} from "@bridge-harness/core/internal";
import { fits, isCalledFor } from "./audience.ts";
import { type Audience, type Board, boardSchema, dayMs, type StoredTask, taskSchema } from "./records.ts";
import { returningSchema } from "./returning.ts";
import { stuckBecause } from "./views.ts";
import { isSubmitted } from "./way.ts";

/** A team may still be starting, and an agent that has just come free takes a moment. */
const patienceMs = 30_000;

export async function strandedTasks(inspection: Inspection): Promise<Need[]> {
  const boards = await inspection.records("board", boardSchema).list();
  return (await Promise.all(boards.map((board) => strandedOn(board, inspection)))).flat();
}

async function strandedOn(board: Board, { now, roster, records }: Inspection): Promise<Need[]> {
  const { repository, holds, queues } = board;
  const tasks = records("task", taskSchema);
  const byId = new Map(roster.map((agent) => [agent.id, agent]));
  const online = roster.filter(({ status, understands }) => status !== "offline" && understands?.includes("tasks"));
  const holders = new Set(holds.map(({ agent }) => agent));
  const isOnline = (id: string): boolean => (byId.get(id)?.status ?? "offline") !== "offline";
  const calledFor = (audience: Audience): RosterEntry[] =>
    online.filter((agent) => isCalledFor(agent, audience, repository));
  const returning = new Map((await records("returning", returningSchema).list()).map((each) => [each.agent, each]));
  const isRestarting = (id: string): boolean => !isOnline(id) && returning.get(id)?.isStopped === false;
  const willCome = (audience: Audience): boolean =>
    roster.some((agent) => isRestarting(agent.id) && isCalledFor(agent, audience, repository)) ||
    online.some((agent) => holders.has(agent.id) && fits(agent, audience, repository)) ||
    calledFor(audience).some(
      ({ status, paused, failure, since = 0 }) =>
        status !== "idle" || paused || isWaitedOut(failure) || now - since < patienceMs,
    );

  const ofDeadHolders = holds
    .filter(({ agent, graceMs, step }) => graceMs !== undefined && !isSubmitted(step) && !isOnline(agent))
    .filter(({ agent, audience }) => (returning.has(agent) ? !isRestarting(agent) : calledFor(audience).length === 0))
    .map(async ({ task: id, agent }) => {
      const task = await tasks.get([repository, id]);
      if (!task?.holder) return [];
      const entry = byId.get(agent);
      const way = entry ? wayBack(entry) : "Start an agent for it";
      return needOf(repository, task, task.holder, `is held by ${task.holder.name}, which is offline`, way);
    });

  const ofQueues = queues
    .filter(({ audience }) => !willCome(audience))
    .map(async ({ audience, first, last }) => {
      const task = await tasks.get([repository, first]);
      const [idle] = calledFor(audience);
      const wasAbandoned = task && task.attempts > 0 && !idle;
      if (!task || (!wasAbandoned && now - task.since < patienceMs)) return [];
      const more = first === last ? "" : ", with more behind it";
      if (idle) {
        const way = idle.supervised && idle.reason ? `Free that worker (${idle.reason})` : "Prompt that agent";
        return needOf(repository, task, idle, `is not being taken by ${idle.name}${more}`, way);
      }
      const absent = roster.find((agent) => isCalledFor(agent, audience, repository) && !agent.temporary);
      const way = absent ? wayBack(absent) : startFor(audience);
      const whom = audience.agent
        ? `is for ${task.to}, which is ${absent ? "offline" : "gone"}`
        : absent
          ? `could go to ${absent.name}, which is offline`
          : "fits no agent";
      return needOf(repository, task, absent ?? task.author, `${whom}${more}`, way);
    });

  // With nothing open or held, all that is unfinished is blocked. A failure is a need of its own for its first day.
  const all = board.unfinished > 0 && holds.length + queues.length === 0 ? await tasks.list([repository]) : [];
  const isUntold = ({ state, since }: StoredTask): boolean =>
    state === "cancelled" || (state === "failed" && now - since > dayMs);
  const causes = new Set(all.filter(isUntold).map(({ id }) => id));
  const ofBlocked = all
    .filter(
      ({ state, since, waitingFor }) =>
        state === "blocked" && now - since > patienceMs && waitingFor.some((id) => causes.has(id)),
    )
    .filter(({ author }) => byId.get(author.id)?.status !== "busy")
    .map((task) => needOf(repository, task, task.author, `cannot begin: ${stuckBecause(task)}`, "Retry that task"));

  return [...(await Promise.all([...ofDeadHolders, ...ofQueues])).flat(), ...ofBlocked];
}

function startFor({ agent, role }: Audience): string {
  if (agent) return "Add it again for another agent";
  return role ? "Start an agent that has its role" : "Spawn an agent, or have one take it";
}

/** A dead holder's task that is opened again stays the same need, so the person hears of it once. */
function needOf(repository: string, task: StoredTask, agent: Need["agent"], what: string, way: string): Need {
  const { id, thread, attempts, since, title, note } = task;
  return {
    kind: "stuck-task",
    id: derivedId("stranded", repository, id, thread, `${attempts}`),
    agent: { id: agent.id, name: agent.name },
    about: id,
    repository,
    since,
    summary: `Task ${id} ${what}`,
    detail: note ? `${title}: ${note}` : title,
    remedy: `${way}, or in its repository run \`bridge-harness task cancel ${id}\`.`,
  };
}
