import type { Message, Receipt } from "@bridge-harness/core";
import { hasCode } from "@bridge-harness/system";
import { choiceOf } from "../state.ts";
import { tagOf } from "../wire/members.ts";
import { encodeParcel, type Fate, type Report } from "../wire/parcel.ts";
import type { Channel } from "./channel.ts";
import type { Context } from "./context.ts";

const keptMs = 8 * 24 * 60 * 60 * 1000;

/** The bridge's own notices name paths and settings, so only their kind crosses. */
const failures: readonly [RegExp, Fate][] = [
  [/^"[^\n]*?" failed in its turn: /, "turn-failed"],
  [/^"[^\n]*?" was interrupted/, "interrupted"],
  [/^"[^\n]*?" (was stopped|died or lost)/, "stopped"],
  [/^The message to "[^\n]*?" expired|^"[^\n]*?" did not answer before/, "expired"],
  [/^The message to /, "unknown"],
];

/** Tells one member what became of their mail on this bridge. Ids here are those that it has on this bridge. */
export class Reports {
  readonly #context: Context;
  readonly #channel: Channel;

  constructor(context: Context, channel: Channel) {
    this.#context = context;
    this.#channel = channel;
  }

  send(localId: string, fate: Fate, more: Pick<Report, "agent" | "detail"> = {}): void {
    const start = `${tagOf(this.#context.id)}-`;
    if (!localId.startsWith(start)) return;
    const parcel = encodeParcel({ type: "report", id: localId.slice(start.length), fate, ...more });
    this.#channel.enqueue(parcel, Date.now() + keptMs, fate !== "delivered");
  }

  /** For the bridge's notice that one of the member's requests got no reply. */
  ended({ replyTo = "", ending, content }: Message): void {
    const { share, id } = this.#context;
    const fate =
      ending === "no-answer" ? "no-reply" : (failures.find(([start]) => start.test(content))?.[1] ?? "failed");
    const isTold = fate === "turn-failed" && choiceOf(share(), id).words;
    const detail = isTold ? /failed in its turn: (.{1,500}?)\.? That ends your request/.exec(content)?.[1] : undefined;
    this.send(replyTo, fate, { detail });
  }

  /** Call it before the message is stored, since its receipt can come at once. */
  expect(id: string, agents: readonly string[], expiresAt: number): void {
    const { store, id: member } = this.#context;
    for (const agent of agents) store.db.write("REPLACE INTO landed VALUES (?, ?, ?, ?)", member, id, agent, expiresAt);
  }

  /** Call it with every receipt on this bridge. */
  saw({ agent, messages, state }: Pick<Receipt, "agent" | "messages" | "state">): void {
    const { store, id: member } = this.#context;
    for (const id of messages.filter((each) => each.startsWith(`${tagOf(member)}-`))) {
      store.db.atomically(() => {
        const wasAwaited = store.db.write(
          "DELETE FROM landed WHERE member = ? AND id = ? AND agent = ?",
          member,
          id,
          agent,
        );
        if (wasAwaited) this.send(id, state, { agent });
      });
    }
  }

  /** Finds the receipts that were logged while the link was not running. */
  async catchUp(): Promise<void> {
    const { store, local, id: member } = this.#context;
    const ids = store.db.rows<[string]>("SELECT DISTINCT id FROM landed WHERE member = ?", member).flat();
    for (let start = 0; start < ids.length; start += 200) {
      const some = ids.slice(start, start + 200).map(subject);
      for (const { id, deliveredTo } of await local.bridge.deliveriesOf(some)) {
        for (const agent of deliveredTo) this.saw({ agent, messages: [id], state: "delivered" });
      }
    }
  }

  /** Whether this bridge's history has the message. */
  async hasLanded(id: string): Promise<boolean> {
    return this.#context.local.bridge.message(id).then(
      () => true,
      (error: unknown) => (hasCode(error, "UNKNOWN_MESSAGE") ? false : Promise.reject(error)),
    );
  }

  sweep(): void {
    const { store, id } = this.#context;
    store.db.write("DELETE FROM landed WHERE member = ? AND expires <= ?", id, Date.now());
    store.db.write("DELETE FROM inbox WHERE member = ? AND at <= ?", id, Date.now() - keptMs);
  }
}

/** Only who has it is wanted, which depends on neither of these. */
function subject(id: string): Pick<Message, "id" | "to" | "expiresAt"> {
  return { id, to: { type: "agent", id, name: id }, expiresAt: 0 };
}
