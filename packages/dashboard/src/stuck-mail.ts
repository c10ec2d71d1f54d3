import type { Bridge, Message, RosterEntry } from "@bridge-harness/core";
import type { AgentRow } from "./protocol.ts";

const patienceMs = 60_000;
/** Some hosts take mail only between turns. */
const patienceWhileBusyMs = 10 * 60_000;

interface Look {
  readonly unread: number;
  readonly oldest: Message | undefined;
}

/**
 * Finds mail that should have reached its agent by now. A look into a mailbox can download all of it, so it
 * looks again only once something has left the mailbox.
 */
export class StuckMail {
  readonly #bridge: Bridge;
  #looks = new Map<string, Look>();
  readonly #readSinceLook = new Set<string>();

  constructor(bridge: Bridge) {
    this.#bridge = bridge;
  }

  /** Some of this agent's mail was delivered or has expired. Its count may not show that, if more has come. */
  sawReceipt(agent: string): void {
    this.#readSinceLook.add(agent);
  }

  async mark(roster: readonly RosterEntry[]): Promise<AgentRow[]> {
    const looks = new Map<string, Look>();
    for (const agent of roster.filter(expectsDelivery)) looks.set(agent.id, await this.#look(agent));
    this.#looks = looks;
    return roster.map((agent) => {
      const oldest = looks.get(agent.id)?.oldest;
      return oldest && isOverdue(oldest, agent) ? { ...agent, stuckSince: oldest.timestamp } : agent;
    });
  }

  async #look({ id, unread }: RosterEntry): Promise<Look> {
    const last = this.#looks.get(id);
    const wasRead = this.#readSinceLook.delete(id);
    if (last && !wasRead && (last.oldest ? unread >= last.unread : unread === last.unread)) return { ...last, unread };
    return { unread, oldest: await this.#bridge.oldestUnread(`id:${id}`) };
  }
}

/** A person reads when they like, and a pause is meant to hold mail. */
function expectsDelivery({ unread, host, paused }: RosterEntry): boolean {
  return unread > 0 && host !== "human" && !paused;
}

function isOverdue({ wake, to, timestamp }: Message, { status }: RosterEntry): boolean {
  // Every agent that has left is still in its rooms, and nobody there waits for it.
  if (!wake || (status === "offline" && to.type === "room")) return false;
  return Date.now() - timestamp > (status === "busy" ? patienceWhileBusyMs : patienceMs);
}
