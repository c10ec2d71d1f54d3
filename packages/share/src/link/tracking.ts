import type { Message } from "@bridge-harness/core";
import { quote } from "@bridge-harness/system";
import { tasks } from "@bridge-harness/tasks";
import { tokenRefused } from "../link-state.ts";
import type { Fate, Report } from "../wire/parcel.ts";
import type { Context } from "./context.ts";
import type { StandIns } from "./stand-ins.ts";

/** What is kept of a message that was passed on, until it expires. */
interface Tracked extends Pick<Message, "id" | "from" | "hops"> {
  /** The member's agents that it is for. */
  agents: string[];
  readonly isDirect: boolean;
  readonly opening: string;
  told: (Fate | "delayed" | "given-up")[];
}

export const delayedAfterMs = 60_000;

/** Each completes a sentence that starts with the recipient's name. */
function causeOf(fate: Fate, person: string): string {
  const causes: Partial<Record<Fate, string>> = {
    refused: `did not get the message: your mail is refused by ${person}`,
    expired: "did not get the message before it expired",
    unknown: "did not get the message: it is no longer in the shared repository",
    full: "did not get the message: its mailbox is full",
    unfit: `did not get the message: it is past a limit on ${person}'s bridge, such as that on size`,
    "no-reply": "ended its turn without a reply",
    withheld: `ended its turn without a reply, and ${person} does not share closing words. Ask again if you need one`,
    "turn-failed": "failed in its turn",
    interrupted: "was interrupted by its person",
    stopped: "stopped or died with the request in hand",
  };
  return causes[fate] ?? "could not answer";
}

const undelivered: readonly Fate[] = ["refused", "expired", "unknown", "full", "unfit"];

/** Tells this bridge's senders what became of their mail to one member. A member can report only on what they were sent. */
export class Tracking {
  readonly #context: Context;
  readonly #standIns: StandIns;

  constructor(context: Context, standIns: StandIns) {
    this.#context = context;
    this.#standIns = standIns;
  }

  find(id: string): Tracked | undefined {
    return this.#select("id = ?", id)[0];
  }

  add({ id, from, to, hops, content, expiresAt }: Message, agents: string[], seq: number): void {
    const { store, id: member } = this.#context;
    const tracked: Tracked = {
      id,
      from,
      hops,
      agents,
      isDirect: to.type === "agent",
      opening: quote(content),
      told: [],
    };
    const row = [member, id, seq, Date.now(), expiresAt, JSON.stringify(tracked)];
    store.db.write("INSERT INTO sent VALUES (?, ?, ?, ?, ?, ?)", ...row);
  }

  async apply({ id, fate, agent, detail }: Omit<Report, "type">): Promise<void> {
    const tracked = this.find(id);
    if (!tracked || tracked.told.includes(fate)) return;
    const { member } = this.#context;
    const standIn = this.#standIns.get((tracked.isDirect ? tracked.agents[0] : agent) ?? "");
    if (!standIn || (!tracked.isDirect && !tracked.agents.includes(agent ?? ""))) return;
    const name = quote(standIn.profile.name);
    if (fate === "delivered") await standIn.report([id], "delivered");
    else if (!tracked.isDirect) return;
    else if (fate === "held") {
      await standIn.tell(tracked, fate, `Your message ${id} to ${name} is held until ${member.name} allows your mail.`);
    } else if (fate === "silence") await standIn.end(tracked, { ending: fate });
    else {
      const said = detail ? `. ${member.name}'s machine says: ${JSON.stringify(detail.slice(0, 400))}` : "";
      const cause = `${causeOf(fate, member.name)}${said}`;
      const ending = fate === "no-reply" || fate === "withheld" ? "no-answer" : "failed";
      const isUndelivered = undelivered.includes(fate);
      if (isUndelivered) await standIn.report([id], "expired");
      const wasRequest = await standIn.end(tracked, { ending, cause });
      if (!wasRequest && isUndelivered && !isSettled(tracked)) {
        await standIn.tell(tracked, "undelivered", `${name} ${cause}. That was ${id}, which began: ${tracked.opening}`);
      }
    }
    if (tracked.isDirect) this.#note(tracked, fate);
  }

  /** Reports a long delay and an expiry, neither of which the member may ever hear of. */
  async sweep(): Promise<void> {
    const { store, member, id: memberId } = this.#context;
    const now = Date.now();
    if (this.#context.relay.refusesToken) await this.#giveUp(`cannot be reached, since ${tokenRefused}`);
    const late = this.#select("seq > ? AND at < ?", store.peer(memberId).confirmed, now - delayedAfterMs);
    for (const tracked of late.filter(
      ({ isDirect, told }) => isDirect && !told.includes("delayed") && !told.includes("given-up"),
    )) {
      const news = `Your message ${tracked.id} is delayed: ${member.name}'s machine has not confirmed it`;
      await this.#standIns.get(tracked.agents[0] ?? "")?.tell(tracked, "delayed", `${news}. It is kept until it does.`);
      this.#note(tracked, "delayed");
    }
    for (const tracked of this.#select("expires <= ?", now)) {
      if (!isSettled(tracked)) await this.apply({ id: tracked.id, fate: "expired" });
    }
    store.db.write("DELETE FROM sent WHERE member = ? AND expires <= ?", memberId, now);
    // The piece keeps its number, or the member would wait for it for ever.
    store.db.write(
      "UPDATE outbox SET bytes = x'0a' WHERE member = ? AND expires <= ? AND length(bytes) > 1",
      memberId,
      now,
    );
  }

  /** For when the member is gone: nothing that is still open will be answered. */
  async abandon(): Promise<void> {
    const cause = "is no longer in a share with you";
    for (const [, standIn] of this.#standIns.all()) {
      const [board, { name }] = [standIn.feature(tasks), standIn.profile];
      // Latest first, or it would take the next as each one ends.
      for (const { id, to, state } of ((await board?.list()) ?? []).reverse()) {
        const isOpen = ["open", "blocked", "working"].includes(state);
        if (to === name && isOpen) await board?.cancel(id, `${quote(name)} ${cause}`);
      }
    }
    await this.#giveUp(cause);
  }

  /** Fails each open request, and warns the senders of what has no receipt. */
  async #giveUp(cause: string): Promise<void> {
    for (const tracked of this.#select("1").filter(({ isDirect, told }) => isDirect && !told.includes("given-up"))) {
      const standIn = this.#standIns.get(tracked.agents[0] ?? "");
      if (standIn && !(await standIn.end(tracked, { ending: "failed", cause })) && !isSettled(tracked)) {
        const doubt = `Your message ${tracked.id} may not have reached it. It began: ${tracked.opening}`;
        await standIn.tell(tracked, "undelivered", `${quote(standIn.profile.name)} ${cause}. ${doubt}`);
      }
      this.#note(tracked, "given-up");
    }
  }

  #select(condition: string, ...values: (string | number)[]): Tracked[] {
    const { store, id } = this.#context;
    return store.db.objects(`SELECT json FROM sent WHERE member = ? AND ${condition}`, id, ...values);
  }

  #note(tracked: Tracked, told: Tracked["told"][number]): void {
    const { store, id } = this.#context;
    const json = JSON.stringify({ ...tracked, told: [...tracked.told, told] });
    store.db.write("UPDATE sent SET json = ? WHERE member = ? AND id = ?", json, id, tracked.id);
  }
}

function isSettled({ told }: Tracked): boolean {
  return told.some((each) => each !== "held" && each !== "delayed");
}
