import { randomUUID } from "node:crypto";
import { type Agent, continueConversation, createAgent } from "@bridge-harness/kit";

const host = "opencode";

/** Which agent each session is. */
export class Membership {
  readonly #options: { cwd: string; node?: string };
  /** The agent that the person sees, with the key that it joined under and the sessions that it has had. */
  #member: { agent: Agent; conversation: string; sessions: Set<string> } | undefined;
  /** Subagents and runs with no interface. They join only to use a tool, and cannot be woken. */
  readonly #guests = new Map<string, Agent>();

  constructor(options: { cwd: string; node?: string }) {
    this.#options = options;
  }

  /** The home screen and a new session go on as the same agent, and a resumed session is who it was. */
  async enter(session: string | undefined, isNew: boolean): Promise<Agent> {
    if (session && !isNew && !this.#member?.sessions.has(session)) {
      await Promise.all([this.#member?.agent.close(), this.dismiss(session)]);
      this.#member = undefined;
    }
    const conversation = session ?? randomUUID();
    this.#member ??= { agent: this.#join(conversation), conversation, sessions: new Set() };
    if (session) {
      this.#member.sessions.add(session);
      continueConversation(process.env, host, this.#member.conversation, session);
    }
    return this.#member.agent;
  }

  find(session: string): Agent | undefined {
    return this.#member?.sessions.has(session) ? this.#member.agent : this.#guests.get(session);
  }

  agentFor(session: string): Agent {
    const known = this.find(session);
    if (known) return known;
    const guest = this.#join(session);
    this.#guests.set(session, guest);
    return guest;
  }

  /** A guest leaves when its turn ends. */
  async dismiss(session: string): Promise<void> {
    const guest = this.#guests.get(session);
    this.#guests.delete(session);
    await guest?.close();
  }

  async close(): Promise<void> {
    await Promise.all([this.#member?.agent, ...this.#guests.values()].map((agent) => agent?.close()));
  }

  #join(conversation: string): Agent {
    return createAgent({ ...this.#options, host, conversation, sendTool: "bridge_send" });
  }
}
