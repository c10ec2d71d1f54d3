import type { Agent } from "@bridge-harness/core";
import { readStored, saveFile } from "@bridge-harness/system/files";
import { type Format, toStored } from "@bridge-harness/system/json";
import { countRequests, noteQuota } from "@bridge-harness/usage";
import * as z from "zod/mini";
import { promptly } from "../promptly.ts";
import { type Fact, isStep, type Step, type Transcript } from "./facts.ts";
import { bookmarkFile, journalFile, removeOld } from "./folder.ts";
import { addToJournal, entriesOf } from "./journal.ts";
import { type Bookmark, lookMs, Reader } from "./reader.ts";

const bookmarkFormat: Format<Bookmark> = {
  schema: z.object({ since: z.number(), offsets: z.record(z.string(), z.number()) }),
};
const rememberedSteps = 1000;

/**
 * Counts one agent's requests, and keeps its latest steps for `peek`. It never fails or delays its host: what the
 * broker did not take is given again, and a bookmark moves only past what has been counted.
 */
export class Recorder {
  readonly #agent: Agent;
  readonly #env: NodeJS.ProcessEnv;
  readonly #followed = new Map<string, { readonly reader: Reader; saved?: Bookmark }>();
  readonly #shown = new Set<string>();
  readonly #timer = setInterval(() => void this.#flush(), lookMs).unref();
  /** Facts that came as events, until they are stored. The first batch says that this agent is counted. */
  readonly #pending: Fact[][] = [[]];
  /** It exists, and ends with a line of ours. */
  #isJournalWhole = false;
  #running: Promise<unknown> = Promise.resolve();
  #next: Promise<unknown> | undefined;

  constructor(agent: Agent, env: NodeJS.ProcessEnv = process.env) {
    this.#agent = agent;
    this.#env = env;
    void Promise.allSettled([removeOld(env)]);
  }

  record(facts: readonly Fact[]): void {
    if (facts.length > 0) this.#pending.push([...facts]);
    void this.#flush();
  }

  /** Follows a conversation until `close`, from where it was left, also by a process that was killed. */
  follow(transcript: Transcript): void {
    const known = this.#followed.get(transcript.id);
    if (known) {
      known.reader.transcript = transcript;
    } else {
      const saved = this.#savedBookmark(transcript.id);
      this.#followed.set(transcript.id, { reader: new Reader(transcript, saved), saved });
    }
    void this.#flush();
  }

  /** Resolves once all that is known by now has been stored, or after two seconds if the broker is slow. */
  async stored(): Promise<void> {
    if (this.#agent.connection.connected) await promptly(this.#flush());
  }

  /** Call it before the agent is closed. */
  close(): Promise<void> {
    clearInterval(this.#timer);
    return this.stored();
  }

  async #flush(): Promise<void> {
    this.#next ??= this.#running.then(() => {
      this.#next = undefined;
      this.#running = Promise.allSettled([this.#catchUp()]);
      return this.#running;
    });
    await this.#next;
  }

  async #catchUp(): Promise<void> {
    while (this.#pending.length > 0) {
      const batches = this.#pending.length;
      await this.#store(this.#pending.flat());
      this.#pending.splice(0, batches);
    }
    for (const [id, followed] of this.#followed) {
      await Promise.allSettled([followed.reader.catchUp((facts) => this.#store(facts))]);
      const { bookmark } = followed.reader;
      if (bookmark === followed.saved) continue;
      followed.saved = bookmark;
      // Without a bookmark, counting still works until this process is killed.
      await Promise.allSettled([saveFile(bookmarkFile(this.#env, id), toStored(bookmarkFormat, bookmark))]);
    }
  }

  async #store(facts: readonly Fact[]): Promise<void> {
    await this.#agent.ready();
    await countRequests(
      this.#agent,
      facts.filter((fact) => fact.type === "request"),
    );
    const quota = facts.findLast((fact) => fact.type === "quota")?.quota;
    // Nothing else, such as a full disk, may hold up the counting, on which a budget rests.
    await Promise.allSettled([quota && noteQuota(this.#agent, quota), this.#show(facts.filter(isStep))]);
  }

  async #show(steps: readonly Step[]): Promise<void> {
    const entries = steps.filter((step) => this.#isNew(step)).flatMap((step) => entriesOf(step, this.#env));
    const isWhole = this.#isJournalWhole;
    if (entries.length === 0 && isWhole) return;
    this.#isJournalWhole = false;
    await addToJournal(journalFile(this.#env, this.#agent.self.id), entries, isWhole);
    this.#isJournalWhole = true;
  }

  #isNew({ id }: Step): boolean {
    if (id === undefined) return true;
    if (this.#shown.has(id)) return false;
    const [oldest = ""] = this.#shown.add(id);
    if (this.#shown.size > rememberedSteps) this.#shown.delete(oldest);
    return true;
  }

  /** Where one cannot be read, counting begins again from now. */
  #savedBookmark(conversation: string): Bookmark | undefined {
    const file = bookmarkFile(this.#env, conversation);
    try {
      return readStored(bookmarkFormat, file);
    } catch {
      return undefined;
    }
  }
}
