import type { Turn, TurnResult } from "@bridge-harness/headless";
import { readUserServers } from "./config/servers.ts";
import { loadBasics } from "./config/setup.ts";
import { Hooks } from "./extensions/hooks.ts";
import { openServers } from "./extensions/mcp.ts";
import { runTurn } from "./loop/turn.ts";
import { Gate } from "./permissions/gate.ts";

/** A turn of a worker, the sidecar or `invoke`. It has no hooks and no plugins, and nothing of the project's runs. */
export async function runHeadless(turn: Turn): Promise<TurnResult> {
  const setup = await loadBasics(turn.cwd, turn.env);
  const wanted = turn.permissions === "none" ? {} : { ...(await readUserServers(setup.places)), ...turn.mcpServers };
  const servers = await openServers(wanted, turn);
  try {
    const [failure] = servers.failures.values();
    if (failure) throw failure;
    const gate = new Gate(setup.rules, turn.permissions);
    return await runTurn(turn, { setup, gate, hooks: new Hooks(), tools: () => servers.tools });
  } finally {
    await servers.close();
  }
}
