import { isDeepStrictEqual } from "node:util";
import { Signal } from "@bridge-harness/core/stand-in";
import { Backoff } from "@bridge-harness/system";
import { othersIn, type Peer } from "../state.ts";
import type { News } from "../wire/news.ts";
import { mostPieces, type Packet, type Piece, packetBytes } from "../wire/packet.ts";
import { mostFileBytes } from "../wire/parcel.ts";
import { Chore } from "./chore.ts";
import type { Context } from "./context.ts";

/** How much may wait for one member, or be kept of theirs. Past that it waits with its sender. */
const mostKept = { pieces: 10_000, bytes: 2 * mostFileBytes };
/** How much may be at the relay unconfirmed. */
const inFlight = { pieces: 1000, bytes: 8 * 1024 ** 2 };
/** A receipt waits this long for a packet that is going anyway. */
const gatherMs = 100;

/** A parcel of the member's whose turn has come. */
export interface Arrival {
  readonly first: number;
  readonly last: number;
  readonly bytes: Buffer;
}

/**
 * Carries parcels to and from one member, once and in order, whatever the relay does. Each piece stays on disk until
 * the member signs for it, and is sent again until then.
 */
export class Channel {
  /** Fires when parcels, news or receipts have come. */
  readonly changed: Signal = new Signal();
  readonly #context: Context;
  readonly #sending = new Chore("write to the relay", () => this.#send());
  /** What has been put at the relay since the last time that it was all sent again. */
  #sent = { seq: 0, news: 0, list: 0 };
  #owesReceipt = false;
  #mark: string | undefined;
  /** How long it waits for a confirmation before it sends again. */
  readonly #patience = { online: new Backoff(1500, 15_000), offline: new Backoff(30_000, 3_600_000) };
  #retry: NodeJS.Timeout | undefined;

  constructor(context: Context) {
    this.#context = context;
    this.#edit((peer) => Object.assign(peer, { member: context.member }));
    this.#sending.now();
  }

  get online(): boolean {
    return this.#mark !== undefined;
  }

  get peer(): Peer {
    return this.#context.store.peer(this.#context.id);
  }

  get isFull(): boolean {
    const { pieces, bytes } = this.#size("outbox");
    return pieces >= mostKept.pieces || bytes >= mostKept.bytes / 2;
  }

  /** Returns the sequence number of its last piece. */
  enqueue(parcel: Buffer, expiresAt: number, urgent: boolean): number {
    const { store, id } = this.#context;
    if (urgent) this.#sending.now();
    else this.#sending.within(gatherMs);
    return this.#edit((peer) => {
      for (let start = 0; start < parcel.length; start += packetBytes) {
        const [bytes, last] = [parcel.subarray(start, start + packetBytes), start + packetBytes >= parcel.length];
        store.db.write("INSERT INTO outbox VALUES (?, ?, ?, ?, ?)", id, ++peer.queued, Number(last), expiresAt, bytes);
      }
      return peer.queued;
    });
  }

  /** Also sends a member list that is new. */
  announce(news: Omit<News, "version">): void {
    const { version = 0, ...before } = this.peer.ours ?? {};
    if (!isDeepStrictEqual(before, JSON.parse(JSON.stringify(news)))) {
      this.#edit((peer) => {
        peer.ours = { ...news, version: Math.max(version + 1, Date.now()) };
      });
    }
    this.#sending.now();
  }

  /** With the relay's mark of the member's connection. What a new connection may have missed is sent again. */
  sighted(mark: string | undefined): void {
    if (mark === this.#mark) return;
    this.#mark = mark;
    for (const backoff of Object.values(this.#patience)) backoff.reset();
    if (mark !== undefined) this.#sendAgain();
    this.changed.emit();
  }

  /** For a packet whose signature is the member's. It may be a repeat, or come out of order. */
  receive({ pieces, stored = 0, floor = 0, knows, news, list }: Packet): void {
    const { store, id } = this.#context;
    const hasProgressed = this.#edit((peer) => {
      const { confirmed } = peer;
      // After a power cut, either side may remember less than the other was told.
      peer.queued = Math.max(peer.queued, stored);
      peer.stored = Math.max(peer.stored, floor);
      peer.confirmed = Math.max(confirmed, stored);
      if (stored > confirmed) store.db.write("DELETE FROM outbox WHERE member = ? AND seq <= ?", id, stored);
      const known = peer.knows;
      if (knows) peer.knows = { list: Math.max(known.list, knows.list), news: Math.max(known.news, knows.news) };
      if (news && news.version > (peer.theirs?.version ?? 0)) peer.theirs = news;
      this.#keep(peer, pieces);
      return stored > confirmed || !isDeepStrictEqual(known, peer.knows);
    });
    if (hasProgressed) {
      for (const backoff of Object.values(this.#patience)) backoff.reset();
      clearTimeout(this.#retry);
      this.#retry = undefined;
    }
    this.#owesReceipt ||= pieces.length > 0 || news !== undefined || list !== undefined;
    if (hasProgressed || this.#owesReceipt) this.#sending.within(gatherMs);
    this.changed.emit();
  }

  /** The first whole parcel after this sequence number. It stays until it is passed to `remove`. */
  next(after: number): Arrival | undefined {
    const { store, id } = this.#context;
    const range = "FROM inbox WHERE member = ? AND seq > ? AND seq <= ?";
    const last = store.db.number(`SELECT seq ${range} AND last ORDER BY seq LIMIT 1`, id, after, this.peer.stored);
    if (last === 0) return undefined;
    const rows = store.db.rows<[number, ArrayBuffer]>(`SELECT seq, bytes ${range} ORDER BY seq`, id, after, last);
    return { first: rows[0]?.[0] ?? last, last, bytes: Buffer.concat(rows.map(([, bytes]) => Buffer.from(bytes))) };
  }

  remove({ first, last }: Arrival): void {
    const { store, id } = this.#context;
    store.db.write("DELETE FROM inbox WHERE member = ? AND seq BETWEEN ? AND ?", id, first, last);
  }

  async close(): Promise<void> {
    await this.#sending.stop();
    clearTimeout(this.#retry);
  }

  #edit<T>(edit: (peer: Peer) => T): T {
    const { store, id, share } = this.#context;
    return store.updatePeer(share().id, id, edit);
  }

  #size(table: "inbox" | "outbox", through = Number.MAX_SAFE_INTEGER): { pieces: number; bytes: number } {
    const { store, id } = this.#context;
    const query = `SELECT count(*), total(length(bytes)) FROM ${table} WHERE member = ? AND seq <= ?`;
    const [[pieces, bytes] = [0, 0]] = store.db.rows<[number, number]>(query, id, through);
    return { pieces, bytes };
  }

  #keep(peer: Peer, pieces: readonly Piece[]): void {
    const { store, id } = this.#context;
    const fresh = pieces.filter(({ seq }) => seq > peer.stored && seq <= peer.stored + 2 * inFlight.pieces);
    // Only what is in order counts against the piece that is awaited, or early pieces could crowd that one out.
    const size = fresh.length > 0 && this.#size("inbox", fresh[0]?.seq === peer.stored + 1 ? peer.stored : undefined);
    if (size && size.pieces < mostKept.pieces && size.bytes < mostKept.bytes) {
      for (const { seq, last, bytes } of fresh) {
        store.db.write("INSERT OR IGNORE INTO inbox VALUES (?, ?, ?, ?, ?)", id, seq, Number(last), Date.now(), bytes);
      }
    }
    while (store.db.number("SELECT 1 FROM inbox WHERE member = ? AND seq = ?", id, peer.stored + 1)) peer.stored++;
  }

  #sendAgain(): void {
    clearTimeout(this.#retry);
    this.#retry = undefined;
    this.#sent = { seq: 0, news: 0, list: 0 };
    this.#sending.now();
  }

  async #send(): Promise<void> {
    const { relay, member, id } = this.#context;
    for (let share = this.#context.share(); relay.connected && othersIn(share).has(id); share = this.#context.share()) {
      const { ours, theirs, knows, stored, confirmed, queued } = this.peer;
      const [sent, version] = [this.#sent, share.list?.version ?? 0];
      const pieces = this.#unsent(confirmed);
      const news = ours && ours.version > Math.max(knows.news, sent.news) ? ours : undefined;
      const list = version > Math.max(knows.list, sent.list) ? share.list?.signed : undefined;
      // News for a member who is away would pile up, so it goes only with something else.
      if (pieces.length === 0 && !list && !this.#owesReceipt && !(news && this.online)) {
        const lacksNews = this.online && (ours?.version ?? 0) > knows.news;
        if (queued > confirmed || version > knows.list || lacksNews) this.#awaitReceipt();
        return;
      }
      this.#owesReceipt = false;
      const ownKnowledge = { list: version, news: theirs?.version ?? 0 };
      await relay.send(member, { stored, floor: confirmed, knows: ownKnowledge, news, list }, pieces);
      Object.assign(sent, { seq: pieces.at(-1)?.seq ?? sent.seq, news: ours?.version ?? 0, list: version });
    }
  }

  #awaitReceipt(): void {
    if (this.#retry) return;
    this.#retry = setTimeout(() => this.#sendAgain(), this.#patience[this.online ? "online" : "offline"].next());
  }

  /** As many as go into one packet. */
  #unsent(confirmed: number): Piece[] {
    const { store, id } = this.#context;
    const after = Math.max(this.#sent.seq, confirmed);
    const range = "FROM outbox WHERE member = ? AND seq > ? AND seq <= ? ORDER BY seq";
    const most = Math.min(after + mostPieces, confirmed + inFlight.pieces);
    const lengths = store.db.rows<[number, number]>(`SELECT seq, length(bytes) ${range}`, id, after, most);
    if (lengths.length === 0 || this.#size("outbox", after).bytes >= inFlight.bytes) return [];
    let [room, through] = [packetBytes, after];
    for (const [seq, length] of lengths) {
      room -= length;
      if (room >= 0) through = seq;
    }
    return store.db
      .rows<[number, number, ArrayBuffer]>(`SELECT seq, last, bytes ${range}`, id, after, through)
      .map(([seq, last, bytes]) => ({ seq, last: last === 1, bytes: Buffer.from(bytes) }));
  }
}
