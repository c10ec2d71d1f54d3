// The news that a team has nothing left to do. Like a need, it follows from the boards and the roster alone.
import { derivedId, type Inspection, type Need } from "@bridge-harness/core/internal";
import { plural } from "@bridge-harness/system";
import { type Board, boardSchema, dayMs, isFinished, type StoredTask, taskSchema } from "./records.ts";

/** A lead is told of the last task, and may then add more. */
const settledMs = 5000;
/** Tasks that were added later than this after the one before had ended are another piece of work. */
const sameWorkMs = 10 * 60_000;

interface Ending {
  readonly team: string;
  readonly since: number;
  readonly outcome: string;
}

/** By repository. Listing a board is costly, and a board at rest is asked about again and again. */
const known = new Map<string, { readonly state: string; readonly endings: readonly Ending[] }>();

export async function finishedTeams(inspection: Inspection): Promise<Need[]> {
  const { now, roster, records } = inspection;
  const atRest = (await records("board", boardSchema).list()).filter((board) => !board.unfinished && !board.journal);
  const found = atRest.map(async (board) => {
    const isOver = ({ team, since }: Ending): boolean =>
      now - since > settledMs &&
      now - since < dayMs &&
      roster
        .filter((agent) => agent.team === team && agent.repository === board.repository && agent.status !== "offline")
        .every(({ status, since = 0, wakeable }) => status === "idle" && wakeable && now - since > settledMs);
    return (await endingsOn(board, inspection)).filter(isOver).map((ending) => newsOf(board.repository, ending));
  });
  return (await Promise.all(found)).flat();
}

async function endingsOn(board: Board, { records }: Inspection): Promise<readonly Ending[]> {
  const state = JSON.stringify(board);
  const earlier = known.get(board.repository);
  if (earlier?.state === state) return earlier.endings;
  const tasks = (await records("task", taskSchema).list([board.repository])).filter(isFinished);
  const teams = new Set(tasks.flatMap(({ team }) => team ?? []));
  const endings = [...teams].map((team) => endingOf(team, tasks));
  known.set(board.repository, { state, endings });
  return endings;
}

function endingOf(team: string, tasks: readonly StoredTask[]): Ending {
  const latest: StoredTask[] = [];
  let begunAt: number | undefined;
  for (const task of tasks.filter((each) => each.team === team).sort((a, b) => b.since - a.since)) {
    if (begunAt !== undefined && begunAt - task.since > sameWorkMs) break;
    begunAt = Math.min(begunAt ?? Infinity, task.createdAt);
    latest.push(task);
  }
  const outcomes = latest.map(({ landed, state }) => (landed ? "landed" : state));
  const counts = ["landed", "done", "failed", "cancelled"].flatMap((outcome) => {
    const count = outcomes.filter((each) => each === outcome).length;
    return count > 0 ? `${plural(count, "task")} ${outcome}` : [];
  });
  return { team, since: latest[0]?.since ?? 0, outcome: counts.join(", ") };
}

function newsOf(repository: string, { team, since, outcome }: Ending): Need {
  return {
    kind: "finished",
    id: derivedId("finished", repository, team, `${since}`),
    agent: { id: team, name: team },
    repository,
    since,
    summary: `Team ${team} has finished: ${outcome}`,
    remedy: "In its repository, run `bridge-harness report`.",
  };
}
