import type { Headless } from "../backend.ts";
import type { AcpAgent } from "./agent.ts";

/** Runs the agent's program once for each turn. The protocol's SDK is loaded at the first. */
export function acpHeadless(agent: AcpAgent): Headless {
  return {
    name: agent.name,
    accepts: ["program"],
    onlyFull: !agent.confined,
    offersTools: true,
    lostConversation: /could not load its conversation.*not found/i,
    caveats: { always: agent.caveats },
    run: async (turn) => (await import("./turn.ts")).runAcpTurn(agent, turn),
  };
}
