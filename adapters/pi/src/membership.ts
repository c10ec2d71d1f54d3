import type { Agent } from "@bridge-harness/core";
import { continueConversation, createAgent } from "@bridge-harness/kit";
import type { Context } from "./host.ts";

interface Member {
  readonly agent: Agent;
  /** The id of the session in which it joined. */
  readonly conversation: string;
}

/** Pi loads its extensions anew for `/new`, `/fork` and `/reload`. The agent waits here meanwhile, still online. */
const shared: typeof globalThis & { bridgeHarnessParked?: { member?: Member; timer: NodeJS.Timeout } } = globalThis;
/** Past this, the extension was removed and nothing is coming for the agent. */
const longestParkMs = 30_000;

/** The agent that a session of the host is. */
export class Membership {
  readonly #host: string;
  readonly #node: string | undefined;
  #member: Member | undefined;

  constructor(host: string, node: string | undefined) {
    this.#host = host;
    this.#node = node;
  }

  get agent(): Agent | undefined {
    return this.#member?.agent;
  }

  /** Joins if that has not happened yet. It neither throws nor waits for the broker. */
  join({ cwd, sessionManager }: Context): Agent {
    const conversation = sessionManager.getSessionId();
    const sendTool = "agent_bridge's send action";
    this.#member ??= {
      conversation,
      agent: createAgent({ host: this.#host, node: this.#node, conversation, cwd, sendTool }),
    };
    return this.#member.agent;
  }

  /** From now on, resuming this session gives the present agent. */
  continueIn({ sessionManager }: Context): void {
    if (!this.#member) return;
    continueConversation(process.env, this.#host, this.#member.conversation, sessionManager.getSessionId());
  }

  park(): void {
    const abandon = () => {
      this.unpark();
      void this.leave();
    };
    shared.bridgeHarnessParked = { member: this.#member, timer: setTimeout(abandon, longestParkMs).unref() };
    this.#member = undefined;
  }

  unpark(): void {
    clearTimeout(shared.bridgeHarnessParked?.timer);
    this.#member ??= shared.bridgeHarnessParked?.member;
    shared.bridgeHarnessParked = undefined;
  }

  async leave(): Promise<void> {
    const member = this.#member;
    this.#member = undefined;
    await member?.agent.close();
  }
}
