import type { Bridge, Feature, FeatureContext } from "@bridge-harness/core";
import type { Agent, Inspection, Need } from "@bridge-harness/core/internal";
import type { Client } from "./client.ts";
import { namespace } from "./namespace.ts";
import { repositoryOf } from "./repository.ts";
import type { Task, TaskBoard } from "./task.ts";

/** All that is read of a board before the rest of this package is loaded. */
const glance = { safeParse: (): { data: object } => ({ data: {} }) };

/** The task board. Until an agent's repository has one, it costs the agent one read for each connection. */
export const tasks: Feature<TaskBoard> = { ...namespace, start, inspect };

const clients = new WeakMap<TaskBoard, Client>();
const contexts = new WeakMap<TaskBoard, FeatureContext>();

/** In place of `tasks`, for a person who acts on a repository's board from outside it. */
export function tasksOf(repository: string): Feature<TaskBoard> {
  return { ...tasks, start: (context) => start({ ...context, self: () => ({ ...context.self(), repository }) }) };
}

async function inspect(inspection: Inspection): Promise<Need[]> {
  const [{ strandedTasks }, { finishedTeams }] = await Promise.all([
    import("./stranded.ts"),
    import("./finished-teams.ts"),
  ]);
  return (await Promise.all([strandedTasks(inspection), finishedTeams(inspection)])).flat();
}

/** Whether this agent holds a task, as far as it knows without asking. */
export function holdsTask(agent: Agent): boolean {
  return clients.get(agent.feature(tasks))?.holdsTask ?? false;
}

/** Says whether the agent `id` is going to be started again. Unless that is `never`, its death frees no task. */
export async function expectBack(teller: Agent, id: string, when: "soon" | "when-asked" | "never"): Promise<void> {
  const { returningSchema } = await import("./returning.ts");
  const record = when === "never" ? undefined : { agent: id, isStopped: when === "when-asked" };
  await contexts.get(teller.feature(tasks))?.records("returning", returningSchema).put([id], record);
}

function start(context: FeatureContext): TaskBoard {
  const { activity } = context;
  const boards = context.records("board", glance);
  const startedAt = performance.now();
  let client: Promise<Client> | undefined;
  let looking: Promise<unknown> | undefined;
  let repository: string | undefined;

  function load(): Promise<Client> {
    client ??= import("./client.ts").then(({ Client }) => {
      const loaded = new Client(context, startedAt);
      clients.set(board, loaded);
      return loaded;
    });
    return client;
  }

  async function lookAround(note: unknown): Promise<void> {
    const self = context.self();
    repository = repositoryOf(self);
    const hasBoard = client ?? (self.origin ? (await boards.list())[0] : await boards.get([repository]));
    if (hasBoard) await (await load()).look(note);
  }

  function look(note?: unknown): void {
    const work = lookAround(note);
    context.inBackground("look for tasks", work);
    looking ??= Promise.allSettled([work]);
  }

  if (!activity.isCommand) {
    context.onNudge(look);
    activity.onChange(() => repository && repository !== repositoryOf(context.self()) && look());
    // A reviewer may be concerned by no task until it is asked.
    activity.onHeard((messages) => {
      if (client || !messages.some(({ parts }) => parts?.tasks)) return;
      context.inBackground(
        "look for tasks",
        load().then((loaded) => loaded.heard(messages)),
      );
    });
    activity.onAnswer(async (message, answer) => {
      if (activity.kind !== "program") return false;
      await looking;
      return client ? (await client).answer(message, answer) : false;
    });
  }
  context.onSweep(async (now) => {
    if ((await boards.list()).length > 0) await (await import("./sweep.ts")).sweep(context, now);
  });

  const board: TaskBoard = {
    add: async (task) => (await load()).add(task),
    list: async () => (await load()).list(),
    get: async (id) => (await load()).get(id),
    take: async (id) => (await load()).take(id),
    done: async (outcome = {}) => (await load()).finish("done", outcome),
    fail: async (outcome = {}) => (await load()).finish("failed", outcome),
    approve: async (verdict) => (await load()).judge(true, verdict),
    reject: async (verdict) => (await load()).judge(false, verdict),
    cancel: async (id, reason) => (await load()).cancel(id, reason),
    edit: async (id, changes) => (await load()).edit(id, changes),
    retry: async (id, advice) => (await load()).retry(id, advice),
    wait: async (id, { signal } = {}) => (await load()).wait(id, signal),
  };
  contexts.set(board, context);
  return board;
}

/** The tasks of one repository, or of all, oldest first. It needs no agent, and changes nothing. */
export async function listTasks(bridge: Bridge, repository?: string): Promise<Task[]> {
  const { readTasks } = await import("./views.ts");
  return readTasks((table, schema) => bridge.recordsOf(tasks, table, schema), repository);
}

/** Resolves once every later change of any board will call `onChange`, for as long as `bridge` is open. */
export function watchTasks(bridge: Bridge, onChange: () => void): Promise<void> {
  return bridge.recordsOf(tasks, "board", glance).watch(onChange);
}
