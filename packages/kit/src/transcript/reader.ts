import { statSync } from "node:fs";
import { basename } from "node:path";
import { type Fact, isCounted, type Transcript } from "./facts.ts";
import { linesFrom, linesFromEnd } from "./json-lines.ts";

/** How far a conversation has been read. */
export interface Bookmark {
  readonly since: number;
  /** By the file's name, which stays when a host moves a conversation to another folder. */
  readonly offsets: Readonly<Record<string, number>>;
}

/** How often a transcript is looked at. A budget must stop a turn within five seconds. */
export const lookMs = 500;
const batchSize = 200;

/** Reads what has been added to a conversation, and to those of its subagents. */
export class Reader {
  transcript: Transcript;
  #bookmark: Bookmark;
  /** By file, its size when it was last read to the end. */
  readonly #sizes = new Map<string, number>();

  constructor(transcript: Transcript, bookmark?: Bookmark) {
    this.transcript = transcript;
    this.#bookmark = bookmark ?? { since: transcript.since ?? Date.now(), offsets: {} };
  }

  /** The same object until more has been read. */
  get bookmark(): Bookmark {
    return this.#bookmark;
  }

  /** Gives `take` the new facts. Those that it rejects are given again by the next call. Calls must not overlap. */
  async catchUp(take: (facts: readonly Fact[]) => void | Promise<void>): Promise<void> {
    const own = this.transcript.file();
    if (own) await this.#read(own, take);
    for (const file of this.transcript.subagents?.() ?? []) {
      await this.#read(file, (facts) => take(facts.filter(isCounted)));
    }
  }

  async #read(file: string, take: (facts: readonly Fact[]) => void | Promise<void>): Promise<void> {
    const size = statSync(file, { throwIfNoEntry: false })?.size;
    if (size === undefined || size === this.#sizes.get(file)) return;
    const { since, offsets } = this.#bookmark;
    const marked = offsets[basename(file)] ?? Infinity;
    // A file that has shrunk was written anew. Its requests come again, and count once by their ids.
    let offset = marked <= size ? marked : await this.#startOf(file);
    let facts: Fact[] = [];
    const pass = async (): Promise<void> => {
      if (facts.length > 0) await take(facts);
      facts = [];
      if (offset === marked) return;
      this.#bookmark = { since, offsets: { ...this.#bookmark.offsets, [basename(file)]: offset } };
    };
    for await (const { value, end } of linesFrom(file, offset)) {
      facts.push(...this.transcript.read(value, file).filter(({ at }) => at >= since));
      offset = end;
      if (facts.length >= batchSize) await pass();
    }
    await pass();
    this.#sizes.set(file, size);
  }

  /** Just after the last request that is older than the bookmark. */
  async #startOf(file: string): Promise<number> {
    const isOld = ({ type, at }: Fact): boolean => type === "request" && at < this.#bookmark.since;
    for await (const { value, end } of linesFromEnd(file)) {
      if (this.transcript.read(value, file).some(isOld)) return end;
    }
    return 0;
  }
}
