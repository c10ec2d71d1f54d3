import type { Agent, Batch, HostDialog, Waker } from "@bridge-harness/kit";
import { takePromptly } from "@bridge-harness/kit";
import type { Choice, Client, HostEvent, Session } from "./host.ts";
import { Turn } from "./turn.ts";

/** OpenCode sets up its providers on the first prompt, before it announces the message. */
const receiptMs = 30_000;

/** Puts mail into the session on screen, and tells the core what OpenCode and its person are doing. */
export class Waking {
  readonly #client: Client;
  /** Makes a session for mail that finds the home screen. */
  readonly #open: () => Promise<{ session: string; choice: Choice }>;
  /** By session. */
  readonly #turns = new Map<string, Turn>();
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
    const isCleared = this.#attached?.agent === agent && this.#session !== undefined && session === undefined;
    if (isCleared) this.#attached?.waker.contextLost();
    if (session !== this.#session) this.#announced = undefined;
    this.#session = session;
    if (this.#attached?.agent !== agent) {
      this.#attached?.waker.stop();
      const waker = agent.wakeWith({
        receiptMs,
        reportsTurns: true,
        deliver: (batch) => this.#wake(batch),
        interrupt: () => this.#abort(),
      });
      this.#attached = { agent, waker };
    }
    this.#report();
  }

  /** `dialog` is the one that the event opens. */
  hear({ type, properties }: HostEvent, dialog?: HostDialog): void {
    if (type === "message.updated") {
      this.#turns.get(properties.info.sessionID)?.updated(properties.info);
      return;
    }
    if (type === "message.part.updated") {
      this.#turns.get(properties.part.sessionID)?.wrote(properties.part);
      return;
    }
    if (type === "session.updated") {
      if (properties.info.id === this.#session) this.#announced = properties.info;
    } else if (type === "session.status") {
      const { sessionID, status } = properties;
      if (sessionID === this.#session) this.#attached?.waker.limited(limitOf(status));
      if (status.type !== "idle") this.#turnIn(sessionID).isRunning = true;
      else if (this.#isRunning(sessionID) && this.#turnIn(sessionID).endsNow()) this.#ended(sessionID);
    } else if (type === "session.compacted") {
      if (properties.sessionID === this.#session)
        this.#attached?.waker.contextLost({ inTurn: this.#turns.get(this.#session)?.isPrompted });
    } else if (type === "session.error") {
      const { sessionID = "", error } = properties;
      if (!error || !this.#turns.has(sessionID)) return;
      this.#turnIn(sessionID).failed(error);
      // A prompt can fail before its session is ever busy.
      if (!this.#isRunning(sessionID)) this.#ended(sessionID);
    } else if (type === "permission.asked" || type === "question.asked") {
      this.#dialogs.set(properties.id, properties.sessionID);
      if (dialog) this.#attached?.agent.dialogs.open(properties.id, dialog);
    } else if (type === "permission.replied" || type === "question.replied" || type === "question.rejected") {
      this.#dialogs.delete(properties.requestID);
    } else {
      return;
    }
    this.#report();
  }

  /** A message is entering a session. If it is not ours it is the person's, and mail that was waiting goes with it. */
  async entered(session: string, text: string): Promise<void> {
    this.#turnIn(session).isPrompted = true;
    const waker = this.#attached?.waker;
    if (!waker || waker.confirm(text) || session !== this.#session) return;
    await this.#attach(waker, session, { all: true });
    waker.prompted();
  }

  /** A model request follows every tool. Mail added at any other moment of a turn could just miss the last one. */
  async afterTool(session: string): Promise<void> {
    if (this.#attached && session === this.#session) await this.#attach(this.#attached.waker, session, {});
  }

  #turnIn(session: string): Turn {
    const turn = this.#turns.get(session) ?? new Turn();
    this.#turns.set(session, turn);
    return turn;
  }

  #isRunning(session: string | undefined): boolean {
    return session !== undefined && this.#turns.get(session)?.isRunning === true;
  }

  #ended(session: string): void {
    const { ending } = this.#turnIn(session);
    this.#turns.delete(session);
    for (const [id, owner] of this.#dialogs) if (owner === session) this.#dialogs.delete(id);
    if (session !== this.#session) return;
    if (ending === "interrupted") this.#attached?.waker.interrupted();
    else this.#attached?.waker.turnEnded(ending);
  }

  async #abort(): Promise<void> {
    if (this.#session) await this.#client.session.abort({ path: { id: this.#session }, throwOnError: true });
  }

  #report(): void {
    this.#attached?.agent.dialogs.keepOnly([...this.#dialogs.keys()]);
    const busy = this.#isRunning(this.#session);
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

/** OpenCode stays busy while it waits to try again. `next` is when it will. */
function limitOf({ message = "", next }: { message?: string; next?: number }): Parameters<Waker["limited"]>[0] {
  return /limit|quota|too many requests/i.test(message) ? { cause: message, until: next, hostGoesOn: true } : undefined;
}

/** A prompt that names no agent gets the default one, so mail would take a session out of Plan mode. */
function choiceIn({ agent, model }: Session): Choice {
  const variant = model?.variant === "default" ? undefined : model?.variant;
  return { agent, model: model && { providerID: model.providerID, modelID: model.id }, variant };
}
