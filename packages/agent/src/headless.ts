import { messageOf } from "@bridge-harness/core";
import type { DenyRule } from "@bridge-harness/core/guards";
import type { Turn, TurnResult } from "@bridge-harness/headless";
import { fileLimits } from "@bridge-harness/headless/internal";
import { Hooks } from "./extensions/hooks.ts";
import { openServers } from "./extensions/mcp.ts";
import { runTurn } from "./loop/turn.ts";
import { Gate } from "./permissions/gate.ts";
import { filesDenied } from "./permissions/rules.ts";
import { loadBasics } from "./setup/setup.ts";
import { offeredAt } from "./tools/tool.ts";

/** A turn of a worker, the sidecar or `invoke`. It has no hooks and no plugins, and nothing of the project's runs. */
export async function runHeadless(turn: Turn): Promise<TurnResult> {
  const setup = await loadBasics(turn, await fileLimits(turn));
  const wanted = turn.permissions === "none" ? {} : { ...setup.servers, ...turn.mcpServers };
  const env = { ...turn.env, ...setup.env, CLAUDE_PROJECT_DIR: setup.places.root };
  const servers = await openServers(wanted, { ...turn, env });
  try {
    const problems = [...setup.problems, ...[...servers.failures.values()].map(messageOf)];
    return await runTurn(turn, {
      setup,
      gate: new Gate(setup.rules, turn.permissions),
      hooks: new Hooks(),
      tools: () => offeredAt(turn.permissions, servers.tools),
      // No person watches this turn, so the model is told, and can say so if it matters.
      notes: async () => [{ title: "Left out of your set-up", text: problems.join("\n") }],
      emit: (event) => event.type === "notice" && turn.onUpdate({ type: "thought", text: `[${event.text}]\n` }),
    });
  } finally {
    await servers.close();
  }
}

/** Nobody is there to ask, so an ask rule denies too. */
export async function deniedFiles({ cwd, env }: Pick<Turn, "cwd" | "env">): Promise<DenyRule[]> {
  const { rules, places } = await loadBasics({ cwd, env, permissions: "read" });
  return filesDenied([...rules.deny, ...rules.ask], places);
}
