import { setTimeout as sleep } from "node:timers/promises";
import { type Agent, createAgent } from "@bridge-harness/kit";
import type { Recorder } from "@bridge-harness/kit/transcript";
import pLimit, { type LimitFunction } from "p-limit";
import { joining } from "../joining.ts";
import { ofOneAgent, type View, type Wish } from "./link.ts";
import { Seat, type Service } from "./seat.ts";
import type { News } from "./turns.ts";

/** A first prompt on the home screen starts its turn before the terminal has told of the new session. */
const newSessionMs = 2000;
const shownTwice = "another terminal shows the same session, and its agent gets the turns";

/** Which agent each session of one folder is. */
export class Seats {
  readonly #service: Service;
  /** By terminal. */
  readonly #seats = new Map<string, Seat>();
  /** Subagents and sessions that no terminal shows. They join only to use a tool, and cannot be woken. */
  readonly #guests = new Map<string, Agent>();
  readonly #env: NodeJS.ProcessEnv = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !ofOneAgent.test(name)),
  );
  readonly #inOrder: LimitFunction = pLimit(1);

  constructor(service: Service) {
    this.#service = service;
  }

  async view(view: View, signal: AbortSignal): Promise<Wish> {
    const seat = this.#seats.get(view.terminal) ?? this.#add(view);
    const wish = seat.hold(signal);
    await this.#inOrder(async () => {
      if (view.session) await this.#dismiss(view.session);
      if (this.#seats.get(view.terminal) === seat) await seat.follow(view);
      this.#review();
    });
    return wish;
  }

  showing(session: string): Seat | undefined {
    return [...this.#seats.values()].find((seat) => seat.session === session);
  }

  /** The seat whose person has just sent a prompt to this session. */
  async prompting(session: string): Promise<Seat | undefined> {
    const isAwaited = () => !this.showing(session) && [...this.#seats.values()].some((seat) => !seat.session);
    for (let waited = 0; waited < newSessionMs && isAwaited(); waited += 50) await sleep(50);
    return this.showing(session);
  }

  /** The session's agent, if it has joined. */
  find(session: string): Agent | undefined {
    return this.#seatOf(session)?.agent ?? this.#guests.get(session);
  }

  recorderOf(session: string): Recorder | undefined {
    return this.#seatOf(session)?.recorder;
  }

  join(session: string): { agent: Agent; env: NodeJS.ProcessEnv } {
    const env = this.#seatOf(session)?.env ?? this.#env;
    const known = this.find(session);
    if (known) return { agent: known, env };
    const { location, node } = this.#service;
    const options = joining({ cwd: location.directory, node, env });
    const agent = createAgent({ ...options, conversation: session });
    this.#guests.set(session, agent);
    return { agent, env };
  }

  async tell({ session, entered, ending, limit, isTrying, compacted }: News): Promise<void> {
    if (entered) this.#seatOf(session)?.waker?.confirm(entered);
    const seat = this.showing(session);
    if (limit || isTrying) seat?.waker?.limited(limit);
    if (compacted) seat?.waker?.contextLost(compacted);
    if (ending) seat?.ended(ending);
    seat?.report();
    if (ending) await this.#dismiss(session);
  }

  async close(): Promise<void> {
    const all = [...this.#seats.values(), ...this.#guests.values()];
    this.#seats.clear();
    await this.#inOrder(() => Promise.all(all.map((each) => each.close())));
  }

  #seatOf(session: string): Seat | undefined {
    return this.showing(session) ?? [...this.#seats.values()].find((seat) => seat.has(session));
  }

  #add({ terminal, variables }: View): Seat {
    const seat: Seat = new Seat(this.#service, { ...this.#env, ...variables }, () => {
      if (this.#seats.get(terminal) === seat) this.#seats.delete(terminal);
      void this.#inOrder(() => seat.close());
      this.#review();
    });
    this.#seats.set(terminal, seat);
    return seat;
  }

  #review(): void {
    for (const seat of this.#seats.values()) {
      seat.waker?.obstacle(seat.session && this.showing(seat.session) !== seat ? shownTwice : undefined);
    }
  }

  /** A guest leaves when its turn ends, or a terminal takes its session. */
  async #dismiss(session: string): Promise<void> {
    const guest = this.#guests.get(session);
    this.#guests.delete(session);
    await guest?.close();
  }
}
