import { existsSync } from "node:fs";
import { join } from "node:path";
import { isWaitedOut, type RosterEntry } from "@bridge-harness/core/internal";
import { quote, quotePath } from "@bridge-harness/system";
import type { Passage, ReviewRequest } from "@bridge-harness/tasks/internal/steward";
import { diffBetween } from "../history/diff.ts";
import { noHooks } from "../history/repository.ts";
import { fitsReviewer, isPerson } from "../settings/reviewers.ts";
import { reviewsFolder, reviewsOf } from "../settings/settings.ts";
import { slugOf } from "../worktrees/place.ts";
import type { Line } from "./line.ts";

/** A reviewer is asked and reminded. After that it is asked again only when it has been restarted or prompted. */
const usualRequests = 2;
const mostRequests = 6;
const shownCharacters = 12_000;
const attachedCharacters = 5_000_000;

/** Sees to it that each task in review has a reviewer who is at it, or that the person knows why not. */
export class Reviews {
  readonly #line: Line;
  /** By request, or by attempt before there is one: since when nobody has been at it. */
  #neglected = new Map<string, number>();
  /** By request: since when its reviewer had been idle when it was given up on. */
  readonly #givenUp = new Map<string, number | undefined>();

  constructor(line: Line) {
    this.#line = line;
  }

  async tend(passages: readonly Passage[]): Promise<void> {
    const roster = await this.#line.person.agents();
    // A reviewer has one checkout, so it reads one change at a time.
    const reading = new Set(passages.flatMap(({ task: { way } }) => (way.wait ? [] : (way.review?.reviewer.id ?? []))));
    for (const request of this.#givenUp.keys()) {
      if (!passages.some(({ task }) => task.way.review?.request === request)) this.#givenUp.delete(request);
    }
    const before = this.#neglected;
    this.#neglected = new Map();
    for (const passage of passages) {
      const { way, graceMs } = passage.task;
      const subject = way.review?.request ?? passage.hold.handover;
      const isOverdue = (): boolean => {
        const since = before.get(subject) ?? performance.now();
        this.#neglected.set(subject, since);
        return performance.now() - since >= graceMs;
      };
      await this.#tendOne(passage, roster, reading, isOverdue);
    }
  }

  async #tendOne(
    passage: Passage,
    roster: RosterEntry[],
    reading: Set<string>,
    isOverdue: () => boolean,
  ): Promise<void> {
    const { steward, repository, person } = this.#line;
    const { review, approvals = [], wait } = passage.task.way;
    const wanted = reviewsOf(repository.settings)[approvals.length];
    if (!wanted) return void (await steward.advance(passage, { step: "land", review: undefined, wait: undefined }));
    if (isPerson(wanted)) {
      if (review?.reviewer.id !== person.self.id) await steward.askForReview(passage, this.#toPerson(passage));
      return;
    }

    const fitting = roster.filter((agent) => agent.status !== "offline" && mayReview(agent, wanted, passage));
    const current = fitting.find(({ id }) => id === review?.reviewer.id);
    // One that waits out a usage limit goes on afterwards, unless another can take its place now.
    const isAtIt = isWaitedOut(current?.failure)
      ? !fitting.some((other) => other.wakeable && !other.failure && !review?.asked.includes(other.id))
      : current && (current.status !== "idle" || (current.unread > 0 && !current.wakeable));
    if (isAtIt || (review && !isOverdue())) return;

    const requests = ({ id }: RosterEntry): number => review?.asked.filter((each) => each === id).length ?? 0;
    if (wait && review && !this.#givenUp.has(review.request)) this.#givenUp.set(review.request, current?.since);
    const isBack = wait && review && this.#givenUp.get(review.request) !== current?.since;
    const willing = fitting.filter(
      (agent) =>
        !(agent === current && isWaitedOut(agent.failure)) &&
        requests(agent) < (isBack && agent === current ? mostRequests : usualRequests),
    );
    const [next] = willing
      .filter(({ id }) => !reading.has(id) || (id === current?.id && !wait))
      .sort(
        (a, b) => Number(b.wakeable) - Number(a.wakeable) || Number(b.status === "idle") - Number(a.status === "idle"),
      );
    if (next) {
      reading.add(next.id);
      await steward.askForReview(passage, await this.#toAgent(passage, next, requests(next) > 0));
    } else if (willing.length === 0 && !wait && isOverdue()) {
      const past = approvals.length > 0 ? "has neither built nor approved it" : "did not build it";
      const [reason, remedy] = current
        ? [`for a verdict, which ${quote(current.name)} was asked for in vain`, "Ask it to approve or reject the task."]
        : [`for a reviewer, as no ${quote(wanted)} that ${past} is online`, "Start one."];
      if (review) this.#givenUp.set(review.request, current?.since);
      await steward.advance(passage, { wait: { kind: "landing", reason, remedy, isStuck: true } });
    }
  }

  #toPerson({ task: { id, title, way } }: Passage): ReviewRequest {
    const approve = `\`task approve ${id} --commit ${way.commit?.slice(0, 10)}\``;
    const remedy = `In its repository, read \`bridge-harness task diff ${id}\`. Then run ${approve} or \`task reject ${id} TEXT\`.`;
    const detail = [way.caution, way.remarks, title].filter(Boolean).join(" ");
    return { reviewer: this.#line.person.self, wait: { kind: "review", reason: "for your review", detail, remedy } };
  }

  async #toAgent({ task }: Passage, reviewer: RosterEntry, isReminder: boolean): Promise<ReviewRequest> {
    const { repository } = this.#line;
    const { source, into, work } = repository.settings;
    const { id, title, details, result, way } = task;
    const { base = "", commit = "", caution } = way;
    const checkout = join(reviewsFolder(repository.settings), slugOf(reviewer.name));
    if (existsSync(join(checkout, ".git"))) {
      await repository.gitIn(checkout, [...noHooks, "checkout", "--quiet", "--force", "--detach", commit]);
      await repository.gitIn(checkout, ["clean", "--quiet", "-d", "--force"]);
    } else
      await repository.git([
        ...noHooks,
        "worktree",
        "add",
        "--quiet",
        "--force",
        "--force",
        "--detach",
        checkout,
        commit,
      ]);

    const diff = await diffBetween(source, base, commit, repository.env);
    const paragraphs = [
      `Review task ${id}: ${title}`,
      isReminder && "You were asked before, and gave no clear verdict. It cannot land without one.",
      `Give your verdict with the task tool: {action: "approve" or "reject", id: "${id}", result}. A rejection says what to change. If you lack those actions, end your answer with a line that starts with APPROVED or REJECTED.`,
      details && cut(details, 4000),
      result && `Its holder says:\n${cut(result, 2000).replace(/^/gm, "> ")}`,
      work?.check ? `The check \`${work.check}\` passed on it, merged with ${into}.` : "No check has been run on it.",
      caution,
      `Its commit ${commit.slice(0, 10)} is checked out for you to read in ${quotePath(checkout)}. Its change:`,
      cut(diff, shownCharacters),
    ];
    const attach = [{ name: `${id}.diff`, content: cut(diff, attachedCharacters) }];
    const { name, host, project } = reviewer;
    const letter = { content: paragraphs.filter(Boolean).join("\n\n"), checkout, attach };
    return { reviewer: { id: reviewer.id, name, host, project }, letter };
  }
}

function mayReview(agent: RosterEntry, wanted: string, { repository, task }: Passage): boolean {
  const { builders, approvals = [] } = task.way;
  const canJudge = agent.repository === repository && !agent.origin && agent.understands?.includes("tasks") === true;
  return fitsReviewer(agent, wanted) && canJudge && !builders.includes(agent.id) && !approvals.includes(agent.name);
}

function cut(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length).replace(/\p{Cs}$/u, "")}\n[Cut: ${text.length - length} more characters.]`;
}
