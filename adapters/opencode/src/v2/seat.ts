import { type Agent, type Batch, Membership, type TurnEnd, takePromptly, type Waker } from "@bridge-harness/kit";
import type { Recorder } from "@bridge-harness/kit/transcript";
import { joining } from "../joining.ts";
import type { Location, SessionApi } from "./host.ts";
import type { View, Wish } from "./link.ts";
import type { Turns } from "./turns.ts";

/** OpenCode sets up its providers on the first prompt. */
const receiptMs = 30_000;
/** An HTTP client gives up on a call that is silent for minutes, so a terminal is asked to call again this often. */
const renewMs = 60_000;
/** A terminal that has not called again by then is suspended, or closed between two calls. */
const absentMs = 20_000;

export interface Service {
  readonly sessions: SessionApi;
  readonly location: Location;
  readonly turns: Turns;
  readonly node: string;
}

/** One terminal's agent. It puts mail into the session on that screen, and is online as long as the terminal is. */
export class Seat {
  readonly env: NodeJS.ProcessEnv;
  readonly #service: Service;
  readonly #membership: Membership;
  readonly #onClosed: () => void;
  #view: View | undefined;
  #attached: { agent: Agent; waker: Waker } | undefined;
  #answer: ((wish: Wish) => void) | undefined;
  /** A session that was opened for mail, until the terminal shows it. */
  #toShow: string | undefined;
  #timer: NodeJS.Timeout | undefined;
  #session: string | undefined;

  constructor(service: Service, env: NodeJS.ProcessEnv, onClosed: () => void) {
    const { location, node } = service;
    this.env = env;
    this.#service = service;
    this.#onClosed = onClosed;
    this.#membership = new Membership(joining({ cwd: location.directory, node, env }, true));
  }

  /** The session on its screen. */
  get session(): string | undefined {
    return this.#session;
  }

  get agent(): Agent | undefined {
    return this.#membership.agent;
  }

  get recorder(): Recorder | undefined {
    return this.#membership.recorder;
  }

  get waker(): Waker | undefined {
    return this.#attached?.waker;
  }

  /** Whether its agent has had this session, which may still be running in another tab. */
  has(session: string): boolean {
    return this.#membership.has(session);
  }

  /** Keeps the terminal's call open until there is something to ask of it. */
  hold(signal: AbortSignal): Promise<Wish> {
    this.#answer?.({});
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#ask({}), renewMs);
    return new Promise((resolve) => {
      this.#answer = resolve;
      const closed = (): void => void (this.#answer === resolve && this.#onClosed());
      if (signal.aborted) closed();
      else signal.addEventListener("abort", closed);
    });
  }

  /** A session begun in this terminal continues its agent. An older one is whoever it was. */
  async follow(view: View): Promise<void> {
    this.#view = view;
    if (view.session) this.#toShow = undefined;
    if (this.#toShow) return this.#ask({ show: this.#toShow });
    const { session, terminal, since } = view;
    const isOlder = session && (await this.#service.sessions.get({ sessionID: session })).time.created < since;
    if (isOlder) return this.#attach(await this.#membership.resume(session), session);
    const agent = this.#membership.join({ conversation: terminal });
    if (session) this.#membership.continueIn(session);
    this.#attach(agent, session);
  }

  report(): void {
    this.agent?.dialogs.keepOnly(this.#service.turns.dialogsOf(this.#session));
    this.waker?.status(this.#service.turns.statusOf(this.#session));
  }

  ended(ending: TurnEnd | "interrupted"): void {
    if (ending === "interrupted") this.waker?.interrupted();
    else this.waker?.turnEnded(ending);
  }

  /** Adds waiting mail to the session's next model request. Whatever goes wrong, it stays unread and wakes it later. */
  async addMail(options?: { all: boolean }): Promise<void> {
    const session = this.#session;
    if (!this.waker || !session) return;
    const batch = await takePromptly(this.waker, options);
    if (batch) await this.#post(session, batch, false).catch(() => batch.release());
  }

  async close(): Promise<void> {
    this.#answer?.({});
    this.#answer = undefined;
    clearTimeout(this.#timer);
    await this.#membership.leave();
  }

  #ask(wish: Wish): void {
    this.#answer?.(wish);
    this.#answer = undefined;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#onClosed, absentMs);
  }

  #attach(agent: Agent, session: string | undefined): void {
    if (this.#attached?.agent === agent && this.#session && !session) this.waker?.contextLost();
    this.#session = session;
    if (this.#attached?.agent !== agent) {
      this.waker?.stop();
      const waker = agent.wakeWith({
        receiptMs,
        reportsTurns: true,
        deliver: async (batch) => this.#post(this.#session ?? (await this.#open()), batch, true),
        interrupt: async () =>
          void (this.#session && (await this.#service.sessions.interrupt({ sessionID: this.#session }))),
      });
      this.#attached = { agent, waker };
      this.recorder?.record([]);
    }
    this.report();
  }

  /** Makes a session for mail that finds the home screen. */
  async #open(): Promise<string> {
    const { sessions, location } = this.#service;
    const { id } = await sessions.create({ location: { directory: location.directory }, model: this.#view?.model });
    this.#membership.continueIn(id);
    this.#session = this.#toShow = id;
    this.#ask({ show: id });
    return id;
  }

  async #post(sessionID: string, { text, messages }: Batch, resume: boolean): Promise<void> {
    const senders = [...new Set(messages.map(({ from }) => from.name))].join(", ");
    await this.#service.sessions.synthetic({ sessionID, text, description: `Mail from ${senders}`, resume });
  }
}
