import type { Need } from "@bridge-harness/core";
import { tokenRefused } from "../link-state.ts";
import { choiceOf, othersIn } from "../state.ts";
import { fingerprint } from "../status.ts";
import { digest } from "../wire/keys.ts";
import { Channel } from "./channel.ts";
import { Chore } from "./chore.ts";
import type { Context } from "./context.ts";
import { Incoming } from "./incoming.ts";
import { Outgoing, type Parts } from "./outgoing.ts";
import { Reports } from "./reports.ts";
import { StandIns } from "./stand-ins.ts";
import { delayedAfterMs, Tracking } from "./tracking.ts";

type Words = Pick<Need, "summary" | "detail" | "remedy"> & Partial<Pick<Need, "id">>;

const sweepEveryMs = 5000;

/** The link to one other member. Its work on this bridge is one chore, so no stand-in closes while it is in use. */
export class Colleague {
  readonly channel: Channel;
  readonly reports: Reports;
  readonly #context: Context;
  readonly #parts: Parts;
  readonly #outgoing: Outgoing;
  readonly #incoming: Incoming;
  readonly #work: Chore;
  /** What the stand-ins were last made to match. */
  #matched = "";
  #isInRooms = false;
  #sweptAt = Number.NEGATIVE_INFINITY;

  constructor(context: Context) {
    const channel = new Channel(context);
    const reports = new Reports(context, channel);
    const standIns = new StandIns(context, (standIn) => {
      standIn.onMail(() => this.#work.now());
      standIn.onSilence((request) => reports.send(request, "silence"));
    });
    this.channel = channel;
    this.reports = reports;
    this.#context = context;
    this.#parts = { channel, reports, standIns, tracking: new Tracking(context, standIns) };
    this.#outgoing = new Outgoing(context, this.#parts);
    this.#incoming = new Incoming(context, this.#parts);
    this.#work = new Chore(`pass on mail with ${context.member.name}`, () => this.#exchange());
    channel.changed.on(() => this.#work.now());
  }

  /** Whether the member's agents have their places in the repository's rooms. */
  get isInRooms(): boolean {
    return this.#isInRooms;
  }

  /** Call it now and again, and when the person has changed something. */
  tend(): void {
    const { local, share, id } = this.#context;
    this.channel.announce({ standing: choiceOf(share(), id).standing, agents: local.listing(share()) });
    this.#work.now();
  }

  needs(): Need[] {
    const { store, relay, share, id, member } = this.#context;
    const { name } = member;
    const { held, waiting } = store.backlog(id);
    const needs: Need[] = [];
    const add = (kind: Need["kind"], since: number, words: Words): void => {
      needs.push({ kind, id: digest(kind, id, `${since}`), agent: { id, name }, since, ...words });
    };
    if (held.count > 0 && choiceOf(share(), id).standing === "held") {
      add("held-mail", held.since, {
        // Dismissing it must not hide the mail that comes later.
        id: digest("held-mail", id, `${held.since}`, `${held.count}`),
        summary: `Mail from ${name}'s agents is held`,
        detail: `Their fingerprint is ${fingerprint(id)}.`,
        remedy: `Run \`bridge-harness share allow ${name}\` in ${share().root}, or \`share refuse ${name}\`.`,
      });
    }
    if (waiting.count > 0 && relay.refusesToken) {
      add("stuck-mail", waiting.since, {
        summary: `Mail for ${name}'s agents cannot be sent`,
        detail: tokenRefused,
        remedy: `Run \`bridge-harness share leave\` in ${share().root}, and ask for a new code.`,
      });
    } else if (waiting.count > 0 && Date.now() - waiting.since > delayedAfterMs) {
      const cause = this.channel.online ? "the relay is not passing it on" : `${name} is offline`;
      add("stuck-mail", waiting.since, {
        summary: `Mail for ${name}'s agents is delayed`,
        detail: relay.connected ? cause : "the relay cannot be reached",
        remedy: "It is kept until it arrives or expires. See `bridge-harness share status`.",
      });
    }
    return needs;
  }

  /** If the member is no longer one, whoever waits for their agents is told. */
  async close(): Promise<void> {
    const { standIns, tracking, channel } = this.#parts;
    const { share, id } = this.#context;
    await Promise.all([this.#work.stop(), channel.close()]);
    try {
      if (othersIn(share()).has(id)) return;
      await standIns.match(false);
      await tracking.abandon();
    } finally {
      await standIns.close();
    }
  }

  async #exchange(): Promise<void> {
    const { channel, standIns, tracking, reports } = this.#parts;
    const isSweepDue = performance.now() - this.#sweptAt > sweepEveryMs;
    const { online, peer } = channel;
    const inRooms = choiceOf(this.#context.share(), this.#context.id).standing === "allowed";
    const state = JSON.stringify([online, inRooms, peer.theirs?.version, peer.correspondents]);
    if (state !== this.#matched || isSweepDue) await standIns.match(online);
    this.#isInRooms = inRooms;
    if (this.#matched === "") await reports.catchUp();
    this.#matched = state;
    if ([await this.#outgoing.forward(), await this.#incoming.deliver()].includes(true)) this.#work.now();
    if (!isSweepDue) return;
    await tracking.sweep();
    reports.sweep();
    this.#sweptAt = performance.now();
  }
}
