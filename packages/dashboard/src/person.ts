import type { Agent } from "@bridge-harness/core";
import { connectPerson, describeSent } from "@bridge-harness/kit";
import type { Calls } from "./protocol.ts";

/**
 * Writes under the name that `bridge-harness send` uses, and never reads that mailbox.
 * It joins at the first message, so that someone who only watches is in no room.
 */
export class Person {
  readonly #env: NodeJS.ProcessEnv;
  #agent: Promise<Agent> | undefined;

  constructor(env: NodeJS.ProcessEnv) {
    this.#env = env;
  }

  async send({ to, text, replyTo }: Calls["send"]["input"]): Promise<Calls["send"]["output"]> {
    this.#agent ??= connectPerson({ env: this.#env, sendOnly: true }).catch((error: unknown) => {
      this.#agent = undefined;
      throw error;
    });
    const agent = await this.#agent;
    const sent = await (to.type === "agent"
      ? agent.send(`id:${to.id}`, text, { replyTo })
      : agent.send(`room:${to.room}`, text, { replyTo, project: to.project }));
    const smooth = sent.recipients.length > 0 && sent.recipients.every(({ stored, obstacle }) => stored && !obstacle);
    return smooth ? {} : { caveat: describeSent(sent) };
  }

  async close(): Promise<void> {
    // A failure to join has already been told to whoever tried to send.
    await Promise.allSettled([this.#agent?.then((agent) => agent.close())]);
  }
}
