import { agentName, type Bridge, BridgeError, type RosterEntry } from "@bridge-harness/core/internal";
import { quote } from "@bridge-harness/system";

/** The one spelling of a name, `id:ID` or `role:NAME`. */
function spelled(typed: string): string {
  const [, kind, name = typed] = /^\s*(id|role)\s*:(.*)/is.exec(typed) ?? [];
  return kind ? `${kind.toLowerCase()}:${agentName(name)}` : agentName(name);
}

/** Whom callers may reach. They never get to the core's own lookup, which guesses, and suggests other agents' names. */
export class Exposure {
  readonly addresses: readonly string[];
  readonly #bridge: Bridge;
  readonly #repository: string;

  constructor(bridge: Bridge, typed: readonly string[], repository: string) {
    this.addresses = [...new Set(typed.map(spelled))];
    this.#bridge = bridge;
    this.#repository = repository;
  }

  /** The exposed address that this is a spelling of. */
  address(typed: string): string | undefined {
    const address = spelled(typed);
    return this.addresses.includes(address) ? address : undefined;
  }

  /** The exposed agents and those that `also` accepts, the readiest for work first. */
  async agents(also?: (entry: RosterEntry) => boolean): Promise<RosterEntry[]> {
    const rank = ({ status, wakeable }: RosterEntry): number =>
      status === "offline" ? 3 : !wakeable ? 2 : status === "idle" ? 0 : 1;
    return (await this.#bridge.agents({ all: true }))
      .filter((entry) => also?.(entry) || this.addresses.some((address) => this.#means(address, entry)))
      .sort((a, b) => rank(a) - rank(b) || a.unread - b.unread);
  }

  /** Those among `agents` that an address means. */
  matching(typed: string, agents: readonly RosterEntry[]): RosterEntry[] {
    const address = spelled(typed);
    return agents.filter((entry) => this.#means(address, entry));
  }

  #means(address: string, { id, name, role, repository, origin }: RosterEntry): boolean {
    if (address.startsWith("id:")) return address === `id:${id}`;
    if (!address.startsWith("role:")) return address === name;
    const own = role?.trim().toLowerCase().replace(/\s+/g, "-");
    return !origin && address === `role:${own}` && repository === this.#repository;
  }
}

/** The same for an agent that is not exposed as for one that does not exist. */
export function notExposed(typed: string): BridgeError {
  return new BridgeError("UNKNOWN_RECIPIENT", `no agent ${quote(typed)} is exposed here. Call list_agents.`);
}
