import { randomBytes } from "node:crypto";
import { Agent, type RosterEntry } from "@bridge-harness/core";
import type { Site } from "../site.ts";

const host = "mcp-http";

/** A session's share in an agent. */
export interface Seat {
  readonly agent: Agent;
  leave(): Promise<void>;
}

/**
 * The agents of MCP sessions. Each is called `NAME@GATEWAY`, so that a caller can take neither the name nor the mail
 * of any other agent. Sessions that give one name share one agent.
 */
export class Callers {
  readonly #site: Site;
  readonly #gateway: string;
  readonly #live = new Map<string, { readonly agent: Agent; sessions: number }>();

  constructor(site: Site, gateway: string) {
    this.#site = site;
    this.#gateway = gateway;
  }

  includes(entry: RosterEntry): boolean {
    return entry.host === host && entry.origin?.kind === "outside" && entry.id.endsWith(`@${this.#gateway}`);
  }

  /** Without a name the agent is temporary. Its own has a dot, which no caller can ask for. */
  join(name: string | undefined): Seat {
    const id = `${name ?? `mcp.${randomBytes(4).toString("hex")}`}@${this.#gateway}`;
    const caller = this.#live.get(id) ?? { agent: this.#create(id, name === undefined), sessions: 0 };
    caller.sessions++;
    this.#live.set(id, caller);
    return {
      agent: caller.agent,
      leave: async () => {
        if (--caller.sessions > 0) return;
        this.#live.delete(id);
        await caller.agent.close();
      },
    };
  }

  #create(id: string, temporary: boolean): Agent {
    const standIn = { origin: { kind: "outside", name: this.#gateway }, cwd: "", rooms: [] } as const;
    return new Agent({ ...this.#site, id, name: id, host, project: this.#gateway, temporary, standIn });
  }
}
