import type { Delivery, Message } from "@bridge-harness/core";
import { batch, computed, signal } from "@preact/signals";
import type { TrafficPage } from "../../src/protocol.ts";
import { Reader } from "./reader.ts";
import { call, causeOf } from "./server.ts";
import { includes, type Route } from "./view.ts";

/** Past this many live messages, more are only counted, and going to the end starts again from history. */
const mostLive = 2000;
/** How many pages a gap is filled with, before the messages on this side of it are given up. */
const longestGap = 10;

const progress = ({ state, deliveredTo, failure }: Delivery): number =>
  ["stored", "expired", "delivered", "answered"].indexOf(state) * 1e6 + deliveredTo.length + (failure ? 1 : 0);

/** One view's messages, with no gap: the pages that were scrolled through, then the live ones. */
export class Timeline {
  readonly route: Route;
  readonly messages = signal<readonly Message[]>([]);
  readonly deliveries = signal<ReadonlyMap<string, Delivery>>(new Map());
  readonly reader = new Reader(this.messages);
  readonly loaded = signal(false);
  readonly loading = signal(false);
  readonly problem = signal<string | undefined>(undefined);
  readonly next = signal<string | undefined>(undefined);
  /** How many entries were looked at by the scans that gave up, if the last one did. */
  readonly gaveUpAfter = signal(0);
  /** How many messages come after the last of `messages`. */
  readonly newer = signal(0);
  readonly byId = computed(() => new Map(this.messages.value.map((message) => [message.id, message])));
  /** The live messages that wait for `catchUp` to end. */
  #early: Message[] | undefined;
  #isBehind = true;
  #live = 0;

  constructor(route: Route) {
    this.route = route;
  }

  /** Live messages may have been missed. */
  fallBehind(): void {
    this.#isBehind = true;
  }

  /** Reads what the live messages have not brought. Call it only while they are coming, so that none falls between. */
  async catchUp(): Promise<void> {
    if (!this.#isBehind || this.#early) return;
    const early: Message[] = [];
    this.#early = early;
    this.#isBehind = false;
    const isRead = await this.#read(() => (this.loaded.value ? this.#fillGap() : this.#open()));
    this.#early = undefined;
    if (!isRead) return this.fallBehind();
    batch(() => {
      for (const message of early) this.add(message);
    });
    await this.catchUp();
  }

  async loadOlder(): Promise<void> {
    const before = this.next.value;
    if (this.loading.value || !before) return;
    await this.#read(async () => this.#prepend(await call("history", { ...this.route, before })));
  }

  /** Catches up, and tries again what an outage made fail. */
  recover(): Promise<void> {
    return this.problem.value ? this.goOn() : this.catchUp();
  }

  /** After a `problem`, or a scan that gave up. */
  goOn(): Promise<void> {
    return this.#isBehind ? this.catchUp() : this.loadOlder();
  }

  add(message: Message): void {
    if (this.#early) this.#early.push(message);
    else if (!this.#isBehind && !this.byId.value.has(message.id) && this.#includes(message)) this.#append(message);
  }

  /** A page and the stream may report on one message in either order, so a state only moves forward. */
  update(deliveries: readonly Delivery[]): void {
    const known = this.deliveries.value;
    const news = deliveries.filter((delivery) => {
      const old = known.get(delivery.id);
      const isWanted = this.byId.value.has(delivery.id) || this.loading.value;
      return isWanted && (!old || progress(delivery) > progress(old));
    });
    if (news.length > 0) this.deliveries.value = new Map([...known, ...news.map((each) => [each.id, each] as const)]);
  }

  #append(message: Message): void {
    this.reader.noteArrival();
    if (this.newer.value > 0 || ++this.#live > mostLive) this.newer.value++;
    else this.messages.value = [...this.messages.value, message];
  }

  /** The address may name a thread by any of its messages. */
  #includes(message: Message): boolean {
    const { route } = this;
    const member = route.thread && (this.byId.value.get(route.thread) ?? this.messages.value[0]);
    return includes(member ? { ...route, thread: member.thread ?? member.id } : route, message);
  }

  async #open(): Promise<void> {
    const { at } = this.route;
    const page = await call("history", { ...this.route, around: at });
    batch(() => {
      this.#prepend(page);
      this.newer.value = page.newer ?? 0;
      this.loaded.value = true;
      if (at && this.byId.value.has(at)) this.reader.reveal(at);
    });
  }

  async #fillGap(): Promise<void> {
    const missed: TrafficPage[] = [];
    const isNew = ({ id }: Message) => !this.byId.value.has(id);
    let isOpen = this.newer.value === 0;
    while (isOpen && missed.length < longestGap) {
      const page = await call("history", { ...this.route, before: missed[0]?.next });
      missed.unshift(page);
      isOpen = page.next !== undefined && page.gaveUpAfter === undefined && page.messages.every(isNew);
    }
    const read = missed.flatMap((page) => page.messages);
    const messages = read.slice(read.findLastIndex((message) => !isNew(message)) + 1);
    batch(() => {
      if (isOpen) this.newer.value = messages.length;
      else for (const message of messages) this.#append(message);
      this.update(missed.flatMap((page) => page.deliveries));
    });
    await call("recheck", { ids: this.messages.value.slice(-mostLive).map(({ id }) => id) });
  }

  #prepend(page: TrafficPage): void {
    batch(() => {
      this.messages.value = [...page.messages.filter(({ id }) => !this.byId.value.has(id)), ...this.messages.value];
      this.update(page.deliveries);
      this.next.value = page.next;
      this.gaveUpAfter.value = page.gaveUpAfter === undefined ? 0 : this.gaveUpAfter.value + page.gaveUpAfter;
    });
  }

  /** False if it failed, and `problem` then says why. */
  async #read(work: () => Promise<void>): Promise<boolean> {
    this.loading.value = true;
    this.problem.value = await work().then(() => undefined, causeOf);
    this.loading.value = false;
    return this.problem.value === undefined;
  }
}
