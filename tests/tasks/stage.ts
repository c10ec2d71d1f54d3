import { tasks } from "@bridge-harness/tasks";
import { until } from "@bridge-harness/testing";
import { manualHost } from "../core/turns.ts";
import { createWorld } from "../core/world.ts";

/** A lead with a board, whose tasks give a holder one second of grace unless `limits` says otherwise. */
export async function createStage({ limits = {}, prepare = async (_box) => {} } = {}) {
  const world = await createWorld();
  await prepare(world.box);
  async function host(id: string, options = {}) {
    const agent = await world.join(id, { duty: "work", ...options });
    return { agent, board: agent.feature(tasks), ...manualHost(agent) };
  }
  const lead = await host("lead", { duty: undefined, limits: { taskGraceSeconds: 1, ...limits } });
  const { board } = lead;
  const reaches = (id: string, state: string) =>
    until(`${id} to be ${state}`, async () => {
      const task = await board.get(id);
      return task.state === state && task;
    });
  return { ...world, host, lead, board, reaches };
}

export const states = async (board) => (await board.list()).map(({ state }) => state);
