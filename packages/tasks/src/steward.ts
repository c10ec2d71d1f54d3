import { type Attachable, derivedId, type Feature, type FeatureContext } from "@bridge-harness/core/internal";
import { poll } from "@bridge-harness/system";
import type { Draft } from "./draft.ts";
import { shortened } from "./input.ts";
import { change, isUnsettled } from "./journal.ts";
import { handoverMail, reviewMail } from "./mail.ts";
import { end, heldTask } from "./moves.ts";
import { namespace } from "./namespace.ts";
import { boardSchema, finishedKeptMs, type Hold, type Party } from "./records.ts";
import { advance, isOnItsWay, release, sendBack, type TaskOnItsWay, workplaces } from "./steps.ts";
import { stillReason } from "./stillness.ts";
import { approvalOf } from "./verdict.ts";
import { readTask } from "./views.ts";
import { type Wait, type Way, type Workplace, workplacesSchema } from "./way.ts";

export type { Wait } from "./way.ts";

/** A task in a steward's folder, as it was when the steward last looked. */
export interface Passage {
  readonly repository: string;
  readonly hold: Hold;
  readonly task: TaskOnItsWay;
}

/** The task after a move. Undefined if it has ended, or if the move was not made. */
type Moved = Promise<Passage | undefined>;

export interface ReviewRequest {
  readonly reviewer: Party;
  /** What the reviewer is sent. The person is sent nothing, and gets `wait` as a need. */
  readonly letter?: { readonly content: string; readonly checkout: string; readonly attach: readonly Attachable[] };
  readonly wait?: Wait;
}

/** In place of `tasks`, for the program that lands tasks. */
export const steward: Feature<Steward> = { ...namespace, start: (context) => new Steward(context) };

/**
 * The boards, as the program that lands tasks works them. A move is made only if the task is still at the attempt and
 * the step at which it was seen, so one that is repeated or late does nothing.
 */
export class Steward {
  readonly #context: FeatureContext;
  #known = new Map<string, Passage>();

  constructor(context: FeatureContext) {
    this.#context = context;
  }

  /** Changes which of this home's folders belong to a queue. */
  setFolders(repository: string, queue: string, edit: (folders: string[]) => readonly string[]): Promise<void> {
    const home = this.#context.self().id;
    return change(this.#context, repository, async (draft) => {
      const all = await workplaces(draft);
      const folders = new Set(edit(all.filter((each) => each.queue === queue).map(({ folder }) => folder)));
      const isOther = (each: Workplace): boolean =>
        each.queue !== queue && !(each.home === home && folders.has(each.folder));
      const places = [...all.filter(isOther), ...[...folders].map((folder) => ({ home, folder, queue }))];
      const record = places.length > 0 ? { places } : undefined;
      await draft.section.records("workplaces", workplacesSchema).put([repository], record);
    });
  }

  watch(onChange: () => void): Promise<void> {
    return this.#context.records("board", boardSchema).watch(onChange);
  }

  /** The tasks that are held in a queue's folders, in the order in which they were taken. */
  async passages(repository: string, queue: string): Promise<Passage[]> {
    const context = this.#context;
    let board = await context.records("board", boardSchema).get([repository]);
    if (board && isUnsettled(board)) board = await change(context, repository, async (draft) => draft.board);
    const holds = board?.holds.filter((hold) => hold.queue === queue) ?? [];
    const found = await Promise.all(
      holds.map(async (hold) => {
        const known = this.#known.get(hold.handover);
        if (known && known.hold.revision === hold.revision) return known;
        const task = await readTask(context, repository, hold.task);
        // A task that has changed since the board was read is seen at the next look.
        return isOnItsWay(task) && task.way.step === hold.step ? { repository, hold, task } : [];
      }),
    );
    const passages = found.flat();
    const others = [...this.#known.values()].filter(({ hold }) => hold.queue !== queue);
    this.#known = new Map([...others, ...passages].map((passage) => [passage.hold.handover, passage]));
    return passages;
  }

  /** Whether the holder's files can be changed: it is waiting in `take`, or is idle and lets no mail wake it. */
  async isBetweenTurns({ hold, task: { way } }: Passage): Promise<boolean> {
    if (way.isAwaited || !way.endsBy) return way.isAwaited === true;
    const look = async (): Promise<"still" | "away" | undefined> => {
      const presence = await this.#context.directory.presenceOf(hold.agent);
      if (presence?.status !== "idle") return "away";
      return presence.obstacle === stillReason ? "still" : undefined;
    };
    // An idle holder is about to see that its task has come back.
    return (await poll(look, { withinMs: 300, everyMs: 5 })) === "still";
  }

  /** The holder's folder is ready. `briefing` tells it what is there. */
  handOver(passage: Passage, briefing: string): Moved {
    return this.#move(passage, async (draft, before) => {
      const task = await release(draft, before, briefing);
      if (before.way.isAwaited || !task.holder) return;
      draft.mail.push(await handoverMail(draft, task, task.holder, task.way.endsBy ?? "tool"));
    });
  }

  advance(passage: Passage, progress: Partial<Way>): Moved {
    return this.#move(passage, (draft, task) => advance(draft, task, progress));
  }

  isApprovedByPerson({ task }: Passage): boolean {
    return this.#context.proofs.verify(approvalOf(task), task.way.proof);
  }

  /** From now on the task cannot be cancelled or opened again, so it is safe to land. */
  seal(passage: Passage): Moved {
    return this.advance(passage, { step: "land", wait: undefined, sealedAt: this.#context.now() });
  }

  sendBack(passage: Passage, objection: string): Moved {
    return this.#move(passage, (draft, task) => sendBack(draft, task, objection));
  }

  async askForReview(passage: Passage, { reviewer, letter, wait }: ReviewRequest): Promise<Passage | undefined> {
    const { review, approvals = [] } = passage.task.way;
    const asked = [...(review?.asked ?? []), reviewer.id];
    const request = derivedId("review", passage.hold.handover, `${approvals.length}`, `${asked.length}`);
    const keeping = { holder: `review-${request}`, expiresAt: this.#context.now() + finishedKeptMs };
    const attachments = letter && (await this.#context.attachments.store(letter.attach, keeping));
    return this.#move(passage, async (draft, before) => {
      const { id, name } = reviewer;
      const task = await advance(draft, before, {
        step: "review",
        review: { reviewer: { id, name }, request, asked },
        wait,
      });
      if (!letter) return;
      const mail = reviewMail(draft, task, reviewer, letter.content, { request, checkout: letter.checkout });
      draft.mail.push({ ...mail, attachments });
    });
  }

  /** Ends the task as done. `landing` is absent for one that changed nothing. */
  finish(passage: Passage, landing?: Pick<Way, "base" | "commit"> & { readonly into: string }): Moved {
    return this.#move(passage, async (draft, task) => {
      const { into, base, commit } = landing ?? {};
      await advance(draft, task, { base, commit, sealedAt: undefined, feedback: undefined });
      await draft.update(task.id, { landed: landing && true, where: landing && { branch: into } });
      const notes = landing ? [task.way.caution, task.way.remarks] : [];
      const result = shortened([task.result, ...notes].filter(Boolean).join("\n\n")) || undefined;
      await end(draft, task.id, { state: "done", result, by: task.holder });
    });
  }

  #move({ repository, hold }: Passage, move: (draft: Draft, task: TaskOnItsWay) => Promise<unknown>): Moved {
    return change(this.#context, repository, async (draft) => {
      const task = await heldTask(draft, hold.handover);
      if (!isOnItsWay(task) || task.way.step !== hold.step) return undefined;
      await move(draft, task);
      const [moved, after] = [draft.board.holds.find((each) => each.task === task.id), await draft.get(task.id)];
      return moved && isOnItsWay(after) ? { repository, hold: moved, task: after } : undefined;
    });
  }
}
