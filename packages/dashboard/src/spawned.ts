import { type Bridge, BridgeError } from "@bridge-harness/core";
import { listWorkers } from "@bridge-harness/headless";
import { connect } from "@bridge-harness/kit";
import { quote } from "@bridge-harness/system";
import { spawnedAgents, stopSpawned } from "@bridge-harness/teams/internal";
import { unnamed } from "./person.ts";
import type { Spawned } from "./protocol.ts";

const short = new Intl.NumberFormat("en", { notation: "compact" }).format;

/** A worker that a person added is not stoppable: removing it would delete their settings and its conversation. */
export async function listSpawned(bridge: Bridge, env: NodeJS.ProcessEnv): Promise<Spawned[]> {
  const [panes, workers] = await Promise.all([spawnedAgents(env), listWorkers(bridge, env)]);
  // A supervisor that is not running lists none.
  const roster = workers.length === 0 ? await bridge.agents({ all: true }) : [];
  const offline = roster.filter(({ supervised, status }) => supervised && status === "offline");
  return [
    ...panes.map(({ name, id, host, pane }): Spawned => {
      const detail = `${host} · ${pane?.multiplexer ?? "opening"}`;
      return { name, id, kind: "pane", detail, stoppable: pane !== undefined };
    }),
    ...workers.map(({ name, id, host, permissions, usage, budget, requestedBy }): Spawned => {
      const tokens = `${short(usage.inputTokens + usage.outputTokens)}${budget ? ` of ${short(budget)}` : ""} tokens`;
      return { name, id, kind: "worker", detail: `${host} · ${permissions} · ${tokens}`, stoppable: !!requestedBy };
    }),
    ...offline.map(
      ({ name, id, host }): Spawned => ({ name, id, kind: "worker", detail: `${host} · offline`, stoppable: false }),
    ),
  ];
}

/** Does what `bridge-harness stop` does. */
export async function stop(bridge: Bridge, env: NodeJS.ProcessEnv, name: string): Promise<void> {
  const target = (await listSpawned(bridge, env)).find((each) => each.name === name && each.stoppable);
  if (!target) throw new BridgeError("NOT_SPAWNED", `${quote(name)} is not running, or was not spawned from here.`);
  // The supervisor of workers answers by mail, and the person's mailbox may be another process's to read.
  const errand = await connect({
    env: unnamed(env),
    host: "cli",
    defaultName: "dashboard",
    temporary: true,
    tasks: false,
  });
  await stopSpawned(errand, env, name).finally(() => errand.close());
}
