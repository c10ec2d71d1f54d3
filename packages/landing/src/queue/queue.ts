import { hasCode, KeyedQueue } from "@bridge-harness/system";
import type { Passage } from "@bridge-harness/tasks/internal/steward";
import type { Ref } from "../history/repository.ts";
import { checkBranch, mergeBase } from "./base.ts";
import { Failures } from "./failures.ts";
import { start, submit } from "./holders.ts";
import { land } from "./land.ts";
import type { Line, Parked } from "./line.ts";
import { Reviews } from "./reviews.ts";

interface Job {
  /** Follows "Cannot". Jobs of one name never overlap. */
  readonly name: string;
  /** Jobs that share one of these run one after another. */
  readonly lanes: readonly string[];
  /** Resolves with false if it is too early for it. */
  run(signal: AbortSignal): Promise<unknown>;
  /** The attempt that it is for. */
  readonly handover?: string;
}

/** How often the landing branch is read while something waits for it to change. */
const localLookMs = 1000;
const remoteLookMs = 10_000;

/**
 * Decides what to do next, from the board and from git. It remembers nothing that it cannot find out again, so it can
 * be killed at any point. Checks and landings share one lane, and work in holders' worktrees goes on beside them.
 */
export class Queue {
  readonly #line: Line;
  readonly #board: string;
  readonly #onChange: () => void;
  readonly #lanes = new KeyedQueue();
  readonly #running = new Map<string, { readonly job: Job; readonly stop: AbortController }>();
  /** By attempt, or by `base`. */
  readonly #parked = new Map<string, Parked>();
  readonly #failures: Failures;
  readonly #reviews: Reviews;
  #opening: "merge" | "check" | "over" = "merge";
  #lookedAt = 0;

  /** `board` is the repository's key. `onChange` asks for another `look`. */
  constructor(line: Line, board: string, onChange: () => void) {
    this.#line = line;
    this.#board = board;
    this.#onChange = onChange;
    this.#failures = new Failures(line.needs);
    this.#reviews = new Reviews(line);
  }

  get isBusy(): boolean {
    return this.#running.size > 0;
  }

  /** Starts whatever is due. False if nothing will be until the board changes. */
  async look(): Promise<boolean> {
    // What a job that ends during this read has done may not be in it.
    const wasRunning = [...this.#running.values()].map(({ job }) => job);
    const passages = await this.#line.steward.passages(this.#board, this.#line.repository.settings.id);
    const isHeld = (handover: string): boolean => passages.some(({ hold }) => hold.handover === handover);
    for (const { job, stop } of this.#running.values()) if (job.handover && !isHeld(job.handover)) stop.abort();
    for (const key of this.#parked.keys()) if (key !== "base" && !isHeld(key)) this.#parked.delete(key);

    const jobs = this.#jobsFor(passages);
    this.#failures.clear((name) => !jobs.some((job) => job.name === name));
    for (const job of jobs) {
      const isTaken = wasRunning.some(
        ({ name, handover }) => name === job.name || (handover && handover === job.handover),
      );
      if (!isTaken && !this.#failures.isResting(job.name)) this.#run(job);
    }
    return jobs.length > 0;
  }

  /** Ends a check that is running, and resolves once no job is. */
  async stop(): Promise<void> {
    for (const { stop } of this.#running.values()) stop.abort();
    await this.#lanes.settled();
    this.#failures.clear(() => true);
  }

  #jobsFor(all: readonly Passage[]): Job[] {
    const line = this.#line;
    const { into } = line.repository.settings;
    const passages = all.toSorted((a, b) => (a.hold.revision ?? 0) - (b.hold.revision ?? 0));
    const inReview = passages.filter(({ hold }) => hold.step === "review");
    const review = {
      name: "ask for a review",
      lanes: ["review"],
      run: () => this.#reviews.tend(inReview).then(() => false),
    };
    const watch = { name: `read ${into}`, lanes: ["watch"], run: () => this.#watchBranch() };
    const open = {
      name: `bring ${into} up to date`,
      lanes: ["branch"],
      run: (signal: AbortSignal) => this.#open(signal),
    };
    return [
      ...(this.#opening === "over" ? [] : [open]),
      ...passages.flatMap((passage) => this.#jobFor(passage, passages) ?? []),
      ...(inReview.length > 0 ? [review] : []),
      ...(this.#parked.size > 0 ? [watch] : []),
    ];
  }

  #jobFor(passage: Passage, all: readonly Passage[]): Job | undefined {
    const line = this.#line;
    const { handover, step, isAside } = passage.hold;
    const { id, way } = passage.task;
    if (step === "start") {
      const isInUse = all.some(
        ({ hold, task }) =>
          task.way.folder === way.folder && (!hold.step || (hold.step === "check" && !task.way.commit)),
      );
      if (isAside || isInUse || this.#opening === "merge") return undefined;
      // A task's earlier work is fetched from another worktree, which must not be switched meanwhile.
      return { name: `hand over task ${id}`, handover, lanes: [way.folder, "start"], run: () => this.#start(passage) };
    }
    if (step === "check" && !way.commit) {
      return { name: `commit task ${id}`, handover, lanes: [way.folder], run: () => submit(line, passage) };
    }
    if ((step !== "check" && step !== "land") || this.#parked.has(handover)) return undefined;
    const run = async (signal: AbortSignal): Promise<void> => this.#park(handover, await land(line, passage, signal));
    return { name: `land task ${id}`, handover, lanes: ["branch"], run };
  }

  /** Of two agents in one worktree, the second waits until the first has ended its task. */
  async #start(passage: Passage): Promise<boolean> {
    const { steward, repository } = this.#line;
    const now = await steward.passages(this.#board, repository.settings.id);
    const current = now.find(({ hold }) => hold.handover === passage.hold.handover);
    return current?.hold.step === "start" && this.#jobFor(current, now) ? start(this.#line, current) : false;
  }

  /** Tasks wait for the base to be merged, so that they start from it, but not for the first check. */
  async #open(signal: AbortSignal): Promise<void> {
    const line = this.#line;
    if (this.#opening === "merge") {
      this.#park("base", await mergeBase(line, signal));
      this.#opening = "check";
      this.#onChange();
    }
    await checkBranch(line, await line.branch.tip(), signal);
    this.#opening = "over";
  }

  async #watchBranch(): Promise<boolean> {
    const { branch, repository } = this.#line;
    if (performance.now() - this.#lookedAt < (repository.settings.work?.remote ? remoteLookMs : localLookMs))
      return false;
    const parked = [...this.#parked];
    const tip: Ref = await branch.tip();
    this.#lookedAt = performance.now();
    const freed = parked.filter(([, { at }]) => at.commit !== tip.commit || at.checkout !== tip.checkout);
    for (const [key] of freed) {
      this.#parked.delete(key);
      if (key === "base") this.#opening = "merge";
    }
    return freed.length > 0;
  }

  #park(key: string, parked: Parked | undefined): void {
    if (parked) this.#parked.set(key, parked);
  }

  #run(job: Job): void {
    const stop = new AbortController();
    this.#running.set(job.name, { job, stop });
    void this.#lanes.run(job.lanes, async () => {
      let hasDoneSomething = true;
      try {
        if (!stop.signal.aborted) hasDoneSomething = (await job.run(stop.signal)) !== false;
        this.#failures.clear((name) => name === job.name);
      } catch (error) {
        if (!stop.signal.aborted && !hasCode(error, "CLOSED")) await this.#failures.add(job.name, error);
      }
      this.#running.delete(job.name);
      if (hasDoneSomething) this.#onChange();
    });
  }
}
