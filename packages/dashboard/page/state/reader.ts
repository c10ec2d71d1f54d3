import type { Message } from "@bridge-harness/core";
import { computed, type ReadonlySignal, signal } from "@preact/signals";

const mostDrawn = 150;
const step = 50;

/** A point of a message, and how far below the top of the list it is held. */
export interface Anchor {
  readonly id: string;
  readonly point: "top" | "bottom" | "match";
  readonly offset: number;
}

export interface Shape {
  readonly unfolded?: boolean;
  readonly asSent?: boolean;
}

/** Where the reader is in a timeline, and what they have opened. The list on screen only shows this, and may come and go. */
export class Reader {
  /** Absent while they follow the newest message. */
  anchor: Anchor | undefined;
  readonly shapes = signal<Readonly<Record<string, Shape>>>({});
  /** How many messages have come since they left the end. */
  readonly unseen = signal(0);
  readonly #messages: ReadonlySignal<readonly Message[]>;
  /** The id of the last message drawn, while they are away from the end. */
  readonly #last = signal<string | undefined>(undefined);
  readonly #end = computed(() => {
    const messages = this.#messages.value;
    return this.#last.value ? messages.findLastIndex(({ id }) => id === this.#last.value) + 1 : messages.length;
  });
  readonly #start = computed(() => Math.max(0, this.#end.value - mostDrawn));
  readonly drawn = computed(() => this.#messages.value.slice(this.#start.value, this.#end.value));
  readonly isFollowing = computed(() => this.#last.value === undefined);
  readonly drawsFirst = computed(() => this.#start.value === 0);
  readonly drawsLast = computed(() => this.#end.value === this.#messages.value.length);

  constructor(messages: ReadonlySignal<readonly Message[]>) {
    this.#messages = messages;
  }

  stayAt(anchor: Anchor): void {
    this.anchor = anchor;
    if (this.isFollowing.value) this.#drawTo(Infinity);
  }

  follow(): void {
    this.anchor = this.#last.value = undefined;
    this.unseen.value = 0;
  }

  /** Brings a message into sight, or the first match in it. */
  reveal(id: string): void {
    this.reshape({ id, point: "match", offset: 120 }, { unfolded: true });
  }

  reshape(anchor: Anchor, change: Shape): void {
    this.stayAt(anchor);
    this.shapes.value = { ...this.shapes.value, [anchor.id]: { ...this.shapes.value[anchor.id], ...change } };
  }

  noteArrival(): void {
    if (!this.isFollowing.value) this.unseen.value++;
  }

  moveBack(): void {
    this.#drawTo(this.#end.value - Math.min(step, this.#start.value));
  }

  moveForward(): void {
    this.#drawTo(this.#end.value + step);
  }

  #drawTo(end: number): void {
    this.#last.value = this.#messages.value.slice(0, end).at(-1)?.id;
  }
}
