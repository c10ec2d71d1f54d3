import { randomUUID } from "node:crypto";
import { type Agent, createAgent, Membership, type MembershipOptions } from "@bridge-harness/kit";
import type { Recorder } from "@bridge-harness/kit/transcript";
import { joining } from "../joining.ts";

/** Which agent each of OpenCode's sessions is. */
export class Sessions {
  readonly #options: MembershipOptions;
  /** The agent that the person sees. */
  readonly #shown: Membership;
  /** Subagents and runs with no interface. They join only to use a tool, and cannot be woken. */
  readonly #guests = new Map<string, Agent>();

  constructor(options: { cwd: string; node?: string }) {
    this.#options = joining(options);
    this.#shown = new Membership(this.#options);
  }

  /** The person is now looking at this session, or with `undefined` at the home screen. */
  async enter(session: string | undefined, isNew: boolean): Promise<Agent> {
    if (session && !isNew) {
      await this.dismiss(session);
      return this.#shown.resume(session);
    }
    const agent = this.#shown.join({ conversation: session ?? randomUUID() });
    if (session) this.#shown.continueIn(session);
    return agent;
  }

  find(session: string): Agent | undefined {
    return this.#shown.has(session) ? this.#shown.agent : this.#guests.get(session);
  }

  recorderOf(session: string | undefined): Recorder | undefined {
    return !session || this.#shown.has(session) ? this.#shown.recorder : undefined;
  }

  agentFor(session: string): Agent {
    const known = this.find(session);
    if (known) return known;
    const guest = createAgent({ ...this.#options, conversation: session });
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
    await Promise.all([this.#shown.leave(), ...[...this.#guests.values()].map((guest) => guest.close())]);
  }
}
