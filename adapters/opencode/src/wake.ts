import type { Agent, Batch, Waker } from "@bridge-harness/kit";
import { takePromptly } from "@bridge-harness/kit";
import type { Choice, Client, HostEvent, Session } from "./host.ts";

/** OpenCode sets up its providers on the first prompt, before it announces the message. */
const receiptMs = 30_000;

/** Puts mail into the session on screen, and tells the core what OpenCode and its person are doing. */
export class Waking {
  readonly #client: Client;
  /** Makes a session for mail that finds the home screen. */
  readonly #open: () => Promise<{ session: string; choice: Choice }>;
  readonly #busy = new Set<string>();
  /** Open approvals and questions, each with its session. A subagent's hold up its parent too. */
  readonly #dialogs = new Map<string, string>();
  #attached: { agent: Agent; waker: Waker } | undefined;
  #session: string | undefined;
  /** The session on screen as OpenCode last announced it, which saves a wake from asking. */
  #announced: Session | undefined;

  constructor(client: Client, open: () => Promise<{ session: string; choice: Choice }>) {
    this.#client = client;
    this.#open = open;
  }

  get session(): string | undefined {
    return this.#session;
  }

  follow(agent: Agent, session: string | undefined): void {
    if (session !== this.#session) this.#announced = undefined;
    this.#session = session;
    if (this.#attached?.agent !== agent) {
      this.#attached?.waker.stop();
      this.#attached = { agent, waker: agent.wakeWith({ receiptMs, deliver: (batch) => this.#wake(batch) }) };
    }
    this.#report();
  }

  hear({ type, properties }: HostEvent): void {
    if (type === "session.updated") {
      if (properties.info.id === this.#session) this.#announced = properties.info;
    } else if (type === "session.status") {
      const { sessionID, status } = properties;
      if (status.type === "idle") this.#ended(sessionID);
      else this.#busy.add(sessionID);
    } else if (type === "session.error") {
      if (properties.sessionID !== this.#session || properties.error?.name !== "MessageAbortedError") return;
      this.#attached?.waker.interrupted();
    } else if (type === "permission.asked" || type === "question.asked") {
      this.#dialogs.set(properties.id, properties.sessionID);
    } else if (type === "permission.replied" || type === "question.replied" || type === "question.rejected") {
      this.#dialogs.delete(properties.requestID);
    } else {
      return;
    }
    this.#report();
  }

  /** A message is entering a session. If it is not ours it is the person's, and mail that was waiting goes with it. */
  async entered(session: string, text: string): Promise<void> {
    const waker = this.#attached?.waker;
    if (!waker || waker.confirm(text) || session !== this.#session) return;
    await this.#attach(waker, session, { all: true });
    waker.prompted();
  }

  /** A model request follows every tool. Mail added at any other moment of a turn could just miss the last one. */
  async afterTool(session: string): Promise<void> {
    if (this.#attached && session === this.#session) await this.#attach(this.#attached.waker, session, {});
  }

  #ended(session: string): void {
    this.#busy.delete(session);
    for (const [id, owner] of this.#dialogs) if (owner === session) this.#dialogs.delete(id);
  }

  #report(): void {
    const busy = this.#session !== undefined && this.#busy.has(this.#session);
    this.#attached?.waker.status(!busy ? "idle" : this.#dialogs.size > 0 ? "waiting" : "busy");
  }

  async #wake({ text }: Batch): Promise<void> {
    const current = this.#session;
    const { session, choice } = current
      ? { session: current, choice: choiceIn(this.#announced ?? (await this.#get(current))) }
      : await this.#open();
    const body = { ...choice, parts: [{ type: "text" as const, text }] };
    await this.#client.session.promptAsync({ path: { id: session }, body, throwOnError: true });
  }

  /** Adds waiting mail to a turn that is under way. Whatever goes wrong, the mail stays unread and wakes it later. */
  async #attach(waker: Waker, id: string, options: { all?: boolean }): Promise<void> {
    const batch = await takePromptly(waker, options);
    if (!batch) return;
    try {
      const parts = [{ type: "text" as const, text: batch.text }];
      const body = { ...choiceIn(await this.#get(id)), noReply: true, parts };
      await this.#client.session.prompt({ path: { id }, body, throwOnError: true });
    } catch {
      batch.release();
    }
  }

  async #get(id: string): Promise<Session> {
    return (await this.#client.session.get({ path: { id }, throwOnError: true })).data;
  }
}

/** A prompt that names no agent gets the default one, so mail would take a session out of Plan mode. */
function choiceIn({ agent, model }: Session): Choice {
  const variant = model?.variant === "default" ? undefined : model?.variant;
  return { agent, model: model && { providerID: model.providerID, modelID: model.id }, variant };
}
