import type { Header, Message } from "../protocol/message.ts";

/** Mail beyond this many characters stays with the broker until some is read. */
const windowSize = 16 * 1024 * 1024;

/** What one connection has been shown of a mailbox. A new connection starts with a new view. */
export class View {
  /** How many entries the broker has sent. */
  shown = 0;
  /** Counted when the acknowledgement is sent, as the broker's count may reflect it from then on. */
  acknowledged = 0;
  readonly #unread = new Map<string, { readonly message: Message; readonly size: number }>();
  /** Mail that only a later release can read. It stays stored until it expires. */
  readonly #passedOver = new Map<string, Header>();
  #size = 0;
  #firstExpiry = Infinity;

  get unread(): number {
    return this.#unread.size;
  }

  get isFull(): boolean {
    return this.#size > windowSize;
  }

  has(id: string): boolean {
    return this.#unread.has(id) || this.#passedOver.has(id);
  }

  find(id: string): Message | undefined {
    return this.#unread.get(id)?.message;
  }

  *messages(): Generator<Message> {
    for (const { message } of this.#unread.values()) yield message;
  }

  add(message: Message, size: number): void {
    this.#unread.set(message.id, { message, size });
    this.#size += size;
    this.#firstExpiry = Math.min(this.#firstExpiry, message.expiresAt);
  }

  passOver({ content, ...header }: Header): void {
    this.#passedOver.set(header.id, header);
    this.#firstExpiry = Math.min(this.#firstExpiry, header.expiresAt);
  }

  /** False if this connection was never shown it. */
  remove(id: string): boolean {
    this.#size -= this.#unread.get(id)?.size ?? 0;
    return this.#unread.delete(id) || this.#passedOver.delete(id);
  }

  expiredAt(now: number): Header[] {
    if (this.#firstExpiry > now) return [];
    const all: Header[] = [...this.messages(), ...this.#passedOver.values()];
    this.#firstExpiry = all.reduce((first, { expiresAt }) => Math.min(first, expiresAt), Infinity);
    return all.filter(({ expiresAt }) => expiresAt <= now);
  }
}
