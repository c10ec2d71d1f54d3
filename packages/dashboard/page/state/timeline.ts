import type { Delivery, Message } from "@bridge-harness/core";
import { batch, computed, signal } from "@preact/signals";
import type { View } from "../../src/protocol.ts";
import { call, causeOf } from "./server.ts";
import { includes } from "./view.ts";

const mostDrawn = 150;
const step = 50;
/** Past this many live messages, more are only counted, and reaching the end starts again from history. */
const mostLive = 2000;

const progress = ({ state, deliveredTo }: Delivery): number =>
  ["stored", "expired", "delivered", "answered"].indexOf(state) * 1e6 + deliveredTo.length;

/** One view's messages: the pages that were scrolled through, then the live ones. Only a window of them is drawn. */
export class Timeline {
  readonly view: View;
  readonly messages = signal<readonly Message[]>([]);
  readonly deliveries = signal<ReadonlyMap<string, Delivery>>(new Map());
  /** The index after the last message drawn, while the reader is away from the end. */
  readonly pinnedTo = signal<number | undefined>(undefined);
  /** How many have come since the reader left the end. */
  readonly unseen = signal(0);
  readonly loaded = signal(false);
  readonly loading = signal(false);
  readonly problem = signal<string | undefined>(undefined);
  readonly next = signal<string | undefined>(undefined);
  /** How many entries were looked at by the scans that gave up, if the last one did. */
  readonly gaveUpAfter = signal(0);
  readonly #end = computed(() => this.pinnedTo.value ?? this.messages.value.length);
  readonly #start = computed(() => Math.max(0, this.#end.value - mostDrawn));
  readonly drawn = computed(() => this.messages.value.slice(this.#start.value, this.#end.value));
  readonly atStart = computed(() => this.#start.value === 0);
  readonly #ids = new Set<string>();
  #live = 0;

  constructor(view: View) {
    this.view = view;
  }

  get overgrown(): boolean {
    return this.#live > mostLive;
  }

  add(message: Message): void {
    if (this.#ids.has(message.id) || !includes(this.view, message)) return;
    if (this.pinnedTo.value !== undefined) this.unseen.value++;
    if (++this.#live > mostLive) return;
    this.#ids.add(message.id);
    this.messages.value = [...this.messages.value, message];
  }

  /** A page and the stream may report on one message in either order, so a state only moves forward. */
  update(deliveries: readonly Delivery[]): void {
    const known = new Map(this.deliveries.value);
    for (const delivery of deliveries) {
      const old = known.get(delivery.id);
      const wanted = this.#ids.has(delivery.id) || this.loading.value;
      if (wanted && (!old || progress(delivery) > progress(old))) known.set(delivery.id, delivery);
    }
    this.deliveries.value = known;
  }

  async loadOlder(): Promise<void> {
    if (this.loading.value || (this.loaded.value && !this.next.value)) return;
    this.loading.value = true;
    try {
      const page = await call("history", { ...this.view, before: this.next.value });
      const older = page.messages.filter(({ id }) => !this.#ids.has(id));
      for (const { id } of older) this.#ids.add(id);
      batch(() => {
        this.messages.value = [...older, ...this.messages.value];
        if (this.pinnedTo.value !== undefined) this.pinnedTo.value += older.length;
        this.update(page.deliveries);
        this.next.value = page.next;
        this.gaveUpAfter.value = page.gaveUpAfter === undefined ? 0 : this.gaveUpAfter.value + page.gaveUpAfter;
        this.loaded.value = true;
        this.problem.value = undefined;
      });
    } catch (error) {
      this.problem.value = causeOf(error);
    } finally {
      this.loading.value = false;
    }
  }

  /** Keeps the window where it is while new messages come. */
  pin(): void {
    this.pinnedTo.value ??= this.messages.value.length;
  }

  follow(): void {
    this.pinnedTo.value = undefined;
    this.unseen.value = 0;
  }

  /** A scan that gave up or failed goes on only when the reader asks. */
  moveBack(): void {
    if (!this.atStart.value) this.pinnedTo.value = this.#end.value - Math.min(step, this.#start.value);
    else if (this.loaded.value && !this.gaveUpAfter.value && !this.problem.value) void this.loadOlder();
  }

  /** False if the newest message was already drawn. */
  moveForward(): boolean {
    if (this.#end.value >= this.messages.value.length) return false;
    this.pinnedTo.value = Math.min(this.#end.value + step, this.messages.value.length);
    return true;
  }
}
