import { buffer } from "node:stream/consumers";
import type { Message } from "@bridge-harness/core";
import type { StandIn } from "@bridge-harness/core/stand-in";
import { hasCode, quote } from "@bridge-harness/system";
import { choiceOf, othersIn, ownId } from "../state.ts";
import { tagOf } from "../wire/members.ts";
import { encodeParcel, type Mail, mostFileBytes, toReference } from "../wire/parcel.ts";
import type { Channel } from "./channel.ts";
import type { Context } from "./context.ts";
import type { Reports } from "./reports.ts";
import type { StandIns } from "./stand-ins.ts";
import type { Tracking } from "./tracking.ts";

export interface Parts {
  readonly channel: Channel;
  readonly standIns: StandIns;
  readonly tracking: Tracking;
  readonly reports: Reports;
}

/** A message, and the stand-ins that have it, each after the id of its agent. */
interface Turn {
  readonly message: Message;
  readonly holders: [agent: string, standIn: StandIn][];
}

/** Mail in the other direction gets its turn after this many. */
const mostAtOnce = 100;

/** Moves mail from the mailboxes of one member's stand-ins into the channel. Only the fields named here cross. */
export class Outgoing {
  readonly #context: Context;
  readonly #parts: Parts;

  constructor(context: Context, parts: Parts) {
    this.#context = context;
    this.#parts = parts;
  }

  /** True if there may be more. */
  async forward(): Promise<boolean> {
    const { share, id } = this.#context;
    for (let count = 0; count < mostAtOnce; count++) {
      let turn = this.#next();
      if (!turn || this.#parts.channel.isFull || !othersIn(share()).has(id)) return false;
      if (turn.message.to.type === "room") {
        await Promise.all(this.#parts.standIns.all().map(([, standIn]) => standIn.catchUp()));
        turn = this.#next() ?? turn;
      }
      const { message, holders } = turn;
      await this.#pass(turn);
      // Should this be lost, the message comes again and is known by its id.
      for (const [, standIn] of holders) standIn.acknowledge([message]).catch(() => {});
    }
    return true;
  }

  /** A room's message crosses once for all of the member's agents, so it waits until it is first for each of them. */
  #next(): Turn | undefined {
    const queues = this.#parts.standIns.all().map((holder) => ({ holder, mail: holder[1].unread() }));
    const heads = queues.flatMap(({ mail }) => mail.slice(0, 1)).sort((a, b) => a.timestamp - b.timestamp);
    const isFirst = ({ id, to }: Message): boolean =>
      to.type === "agent" || queues.every(({ mail }) => mail.findIndex((each) => each.id === id) <= 0);
    const message = heads.find(isFirst) ?? heads[0];
    const holders = queues.filter(({ mail }) => mail[0]?.id === message?.id).map(({ holder }) => holder);
    return message && { message, holders };
  }

  async #pass(turn: Turn): Promise<void> {
    const { message, holders } = turn;
    const { kind, id, from, to, ending, late, replyTo = "", attachments = [] } = message;
    const { channel, standIns, tracking, reports } = this.#parts;
    const { store, local, share } = this.#context;
    const [agent, standIn] = holders[0] ?? [];
    if (!agent || !standIn || tracking.find(id)) return;
    if (kind === "notice") return ending && reports.ended(message);
    if (ending && !choiceOf(share(), this.#context.id).words) {
      await standIn.report([id], "expired");
      return late ? undefined : reports.send(replyTo, "withheld");
    }
    if (to.type === "room" && (to.project !== share().repository || !to.room.startsWith("repo:"))) return;
    // A stand-in stays in its rooms for as long as the link is down.
    if (to.type === "room" && choiceOf(share(), this.#context.id).standing !== "allowed") return;
    if (message.origin || !(await local.covers(share(), from.id))) {
      return bounce(message, standIn, `only agents of the shared repository, ${quote(share().root)}, can write to it`);
    }
    if (attachments.reduce((sum, { bytes }) => sum + bytes, 0) > mostFileBytes) {
      return bounce(message, standIn, "the files on a message to a colleague may take 100 MiB together");
    }
    const files: Buffer[] = [];
    try {
      for (const attachment of attachments) files.push(await buffer(standIn.attachments.open(attachment)));
    } catch (error) {
      if (!hasCode(error, "ATTACHMENT_GONE") && !hasCode(error, "ATTACHMENT_DAMAGED")) throw error;
      return bounce(message, standIn, "one of its attachments is no longer stored");
    }
    const parcel = encodeParcel(this.#mailOf(turn, agent), files);
    const agents = holders.map(([each]) => each);
    store.db.atomically(() => {
      if (to.type === "agent") standIns.remember(agent);
      tracking.add(message, agents, channel.enqueue(parcel, message.expiresAt, true));
    });
  }

  #mailOf({ message, holders }: Turn, agent: string): Mail {
    const { id, from, to, content, data, expiresAt, wake, wakes, late, hops, job, attachments = [] } = message;
    const tag = tagOf(ownId(this.#context.share()));
    const reference = (local: string | undefined): string | undefined => local && toReference(tag, local);
    const woken = wakes && holders.filter(([, standIn]) => wakes.includes(standIn.profile.id)).map(([each]) => each);
    return {
      ...{ type: "mail", id, content, data, expiresAt, late, hops, job },
      from: { id: from.id, name: from.name, host: from.host },
      to: to.type === "agent" ? { agent } : { room: to.room.slice("repo:".length) },
      question: message.kind === "question",
      expectsReply: message.expectsReply ?? false,
      closingWords: message.ending === "closing-words" || undefined,
      wake: woken ? false : wake,
      wakes: woken,
      chain: reference(message.chain),
      replyTo: reference(message.replyTo),
      thread: reference(message.thread),
      provisional: message.provisional,
      answers: message.answers?.map((each) => toReference(tag, each)),
      files: attachments.map(({ name, bytes }) => ({ name, bytes })),
    };
  }
}

async function bounce(message: Message, standIn: StandIn, why: string): Promise<void> {
  const cause = `was not sent the message: ${why}`;
  await standIn.report([message.id], "expired");
  if (await standIn.end(message, { ending: "failed", cause })) return;
  await standIn.tell(message, "undelivered", `${quote(standIn.profile.name)} ${cause}. That was ${message.id}.`);
}
