import { personOf } from "@bridge-harness/connect/internal";
import type { Agent, Attention, Bridge, Sent } from "@bridge-harness/core";
import { type ConnectOptions, connectPerson } from "@bridge-harness/kit";
import { isPerson, isSupervisor } from "./people.ts";
import { withPrintableDialog } from "./printable-dialog.ts";
import type { Calls, Letter } from "./protocol.ts";
import { unlessUnknown } from "./unknown.ts";

/**
 * The person at the page. They write under the name that `bridge-harness send` uses, and no mailbox is ever read.
 * They join at their first message, so that someone who only watches is in no room.
 */
export class Person {
  readonly #bridge: Bridge;
  readonly #env: NodeJS.ProcessEnv;
  readonly #id: string;
  /** What the page was last shown. A send goes by it, so that it waits for no survey. */
  #shown: Pick<Attention, "agents" | "needs"> = { agents: [], needs: [] };
  #agent: Promise<Agent> | undefined;

  constructor(bridge: Bridge, env: NodeJS.ProcessEnv) {
    this.#bridge = bridge;
    this.#env = env;
    this.#id = personOf(env).id;
  }

  /** A name or an id in the environment gives the person a second mailbox. It is theirs too, and they are listed once. */
  async attention(): Promise<Omit<Attention, "active"> & { readonly me: readonly string[] }> {
    const isNamed = this.#env.BRIDGE_DISPLAY_NAME?.trim() || this.#env.BRIDGE_AGENT_ID?.trim();
    const me = [...new Set([isNamed ? (await this.#joined()).self.id : this.#id, this.#id])];
    const { agents, needs, requests, pausedForAll } = await this.#bridge.attention(this.#id, me[0]);
    const listed = agents.filter((agent) => !agent.temporary && !isSupervisor(agent) && me.indexOf(agent.id) < 1);
    this.#shown = { agents: listed, needs };
    return { me, agents: listed, needs: needs.map(withPrintableDialog), requests, pausedForAll };
  }

  /** A message that the person has answered no longer needs them. */
  async send(letter: Letter): Promise<Calls["send"]["output"]> {
    const { id, again } = letter;
    const isStored = again && id && (await unlessUnknown(this.#bridge.message(id)));
    const caveat = isStored ? undefined : caveatOf(await this.#post(letter));
    // The message is stored, which is what the sender must learn. Failing this, the need only stays in sight.
    await Promise.allSettled([this.#dismissAnswered(letter)]);
    return { caveat };
  }

  dismiss(need: string): Promise<void> {
    return this.#bridge.ledger.dismiss(this.#id, need);
  }

  /** A connection of its own, which the caller closes. */
  connect(options: ConnectOptions = {}, isUnnamed = false): Promise<Agent> {
    return connectPerson({ env: isUnnamed ? unnamed(this.#env) : this.#env, sendOnly: true, ...options });
  }

  async close(): Promise<void> {
    // A failure to join has already been told to whoever tried to send.
    await Promise.allSettled([this.#agent?.then((agent) => agent.close())]);
  }

  async #post({ to, text, replyTo, id: messageId }: Letter): Promise<Sent> {
    const expectReply = to.type === "agent" && this.#expectsReply(to.id, replyTo);
    const send = (agent: Agent): Promise<Sent> =>
      to.type === "agent"
        ? agent.send(`id:${to.id}`, text, { replyTo, messageId, expectReply })
        : agent.send(`room:${to.room}`, text, { replyTo, messageId, project: to.project });
    const agent = await this.#joined();
    const parent = replyTo && agent.self.id !== this.#id ? await unlessUnknown(agent.message(replyTo)) : undefined;
    if (parent?.to.type !== "agent" || parent.to.id !== this.#id) return send(agent);
    // Only the id that was asked can answer a request.
    const asked = await this.connect({}, true);
    return send(asked).finally(() => asked.close());
  }

  /** An agent may answer on its own screen, and only a request brings those words back. An answer asks for none. */
  #expectsReply(recipient: string, replyTo: string | undefined): true | "auto" {
    const { agents, needs } = this.#shown;
    const isAnswer = needs.some(({ kind, id }) => kind === "request" && id === replyTo);
    return (!isAnswer && agents.some((agent) => agent.id === recipient && !isPerson(agent))) || "auto";
  }

  async #dismissAnswered({ to, replyTo }: Letter): Promise<void> {
    if (!replyTo || to.type !== "agent") return;
    const { needs } = await this.attention();
    if (needs.some(({ id, agent }) => id === replyTo && agent.id === to.id)) await this.dismiss(replyTo);
  }

  #joined(): Promise<Agent> {
    this.#agent ??= this.connect().catch((error: unknown) => {
      this.#agent = undefined;
      throw error;
    });
    return this.#agent;
  }
}

/** The same bridge, without the identity that the environment gives. */
export function unnamed(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return { ...env, BRIDGE_AGENT_ID: undefined, BRIDGE_DISPLAY_NAME: undefined };
}

/** Who will not see it at once, and why: one line, however large the room. */
function caveatOf({ message: { to }, recipients }: Sent): string | undefined {
  if (to.type === "room" && recipients.length === 0) return "Nobody else is in that room.";
  const agents = recipients.filter(({ person }) => !person);
  const causes = agents.flatMap(({ stored, obstacle }) =>
    stored ? (obstacle?.split(";")[0] ?? []) : "a mailbox is full",
  );
  if (causes.length === 0) return undefined;
  const whom = to.type === "agent" ? to.name : `${causes.length} of ${agents.length}`;
  return `Did not wake ${whom}: ${[...new Set(causes)].join("; ")}.`;
}
