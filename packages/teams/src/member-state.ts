import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BridgeError, bridgeHome, poll } from "@bridge-harness/system";
import { readStored, saveFile } from "@bridge-harness/system/files";
import { type Format, toStored } from "@bridge-harness/system/json";
import * as z from "zod/mini";
import { digestOf, paneSchema } from "./records.ts";
import type { Continuation, Start } from "./request.ts";
import { teamKey, type Which } from "./team-record.ts";

/** What lasts of a member from one start to the next. */
export interface MemberState extends Omit<Start, "workplace">, Pick<Continuation, "lasting" | "workplace"> {
  readonly host: string;
  readonly isWorker: boolean;
  readonly startedAt: number;
  /** The tasks of the team file that it has been given. */
  readonly given: readonly string[];
  /** How often in a row its host had refused to resume its conversation, before this start. */
  readonly failedResumes: number;
  /** When the keeper has lately started it again. */
  readonly restarts: readonly number[];
  /** It stays down until `team up`: after `team down`, after the person has ended it, or past the limit on restarts. */
  readonly down?: "stopped" | "left" | "failing";
}

const text = z.optional(z.string());
const flag = z.optional(z.boolean());
const format: Format<MemberState> = {
  schema: z.object({
    id: z.string(),
    host: z.string(),
    isWorker: z.boolean(),
    lasting: z.object({ key: z.string(), conversation: z.string() }),
    workplace: z.optional(
      z.object({
        cwd: z.string(),
        original: text,
        number: z.optional(z.int()),
        variables: z.record(z.string(), z.string()),
      }),
    ),
    briefing: text,
    pane: z.optional(paneSchema),
    isResumed: flag,
    outlivesTerminal: flag,
    startedAt: z.number(),
    given: z.array(z.string()),
    failedResumes: z.int(),
    restarts: z.array(z.number()),
    down: z.optional(z.enum(["stopped", "left", "failing"])),
  }),
};

/** One whose command the person pasted into a terminal is theirs to start again. */
export function isWatched(state: MemberState | undefined): boolean {
  return state !== undefined && !state.down && (state.isWorker || state.pane !== undefined);
}

/** Longer than a start takes, unless that has to set up a worktree. */
const patienceMs = 5 * 60_000;

/** One member's files. They lie in the person's home, beside the team's record. */
export class MemberFiles {
  readonly name: string;
  readonly endingFile: string;
  readonly #path: string;

  constructor(env: NodeJS.ProcessEnv, team: Which, name: string) {
    this.name = name;
    this.#path = join(bridgeHome(env), "members", teamKey(env, team), digestOf(name));
    this.endingFile = `${this.#path}.ending`;
  }

  /** Undefined if it has never been started. */
  read(): MemberState | undefined {
    return readStored(format, `${this.#path}.json`);
  }

  save(state: MemberState): Promise<void> {
    return saveFile(`${this.#path}.json`, toStored(format, state));
  }

  async edit(change: Partial<MemberState>): Promise<void> {
    const state = this.read();
    if (state) await this.save({ ...state, ...change });
  }

  /** A reboot leaves no other trace of when the member stopped. */
  markSeen(): void {
    writeFileSync(`${this.#path}.seen`, "", { mode: 0o600 });
  }

  /** When it was last marked as online, if that was since its start. */
  seenAt({ startedAt }: Pick<MemberState, "startedAt">): number | undefined {
    const at = statSync(`${this.#path}.seen`, { throwIfNoEntry: false })?.mtimeMs;
    return at !== undefined && at > startedAt ? Math.floor(at) : undefined;
  }

  /** Runs `work` while no other process starts or stops this member. After a reboot, `team up` and the keeper both try. */
  async exclusively<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const { tryLock } = await import("@bridge-harness/broker-ws/lock");
    mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
    const lock = await poll(() => tryLock(`${this.#path}.lock`), { withinMs: patienceMs, everyMs: 200, signal });
    if (!lock) throw new BridgeError("BUSY", `another process is starting ${this.name}. Try again.`);
    return work().finally(() => lock.unlock());
  }
}
