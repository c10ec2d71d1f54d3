import { plural, printable } from "@bridge-harness/system";
import type { OpenDialog } from "../dialogs/dialog.ts";
import { gistOf } from "../dialogs/wording.ts";
import { describeWait, type Failure, isWaitedOut, needsPerson, timeOfDay } from "../identity/failure.ts";
import { personHost } from "../identity/person.ts";
import { elsewhere } from "../identity/presence.ts";
import { isListed, type RosterEntry } from "../identity/roster.ts";
import { dayMs } from "../limits.ts";
import type { FailedRequest, OpenRequest } from "../mail/request-records.ts";
import { derivedId } from "../protocol/ids.ts";
import type { Dismissal } from "./dismissals.ts";
import type { Flag } from "./flags.ts";
import type { Attention, Need } from "./need.ts";
import type { Unread } from "./unread.ts";

const patienceMs = 60_000;
/** Some hosts take mail only between turns. */
const patienceWhileBusyMs = 10 * 60_000;
/** A host that takes longer to join is probably asking the person something. */
const startingMs = 45_000;
const silentMs = 30 * 60_000;
/** How long a failure is shown that nothing will come to clear. */
const failureShownMs = dayMs;

export interface Facts {
  readonly now: number;
  /** The person's ids. */
  readonly own: readonly string[];
  /** Every agent, however long it has been offline. */
  readonly roster: readonly RosterEntry[];
  /** By mailbox, oldest first: the person's direct mail, and the first message that each agent should have had. */
  readonly unread: ReadonlyMap<string, readonly Unread[]>;
  /** By agent. */
  readonly dialogs: ReadonlyMap<string, readonly OpenDialog[]>;
  readonly open: readonly OpenRequest[];
  readonly failed: readonly FailedRequest[];
  readonly flagged: readonly Flag[];
  /** What features have found in their records. */
  readonly inspected: readonly Need[];
  readonly dismissed: readonly Dismissal[];
  readonly pausedForAll: boolean;
}

/** The one rule for what needs the person. */
export function judge(facts: Facts): Attention {
  const { now, own, roster, unread, pausedForAll } = facts;
  const byId = new Map(roster.map((agent) => [agent.id, agent]));
  const agents = roster.filter(({ id, host }) => host !== personHost && !own.includes(id));
  // Nobody waits for the request of a sender that has been retired.
  const open = facts.open.filter(({ from, dueAt }) => byId.has(from.id) && dueAt > now);
  // A sender that is away cannot notice that its recipient has died.
  const dropped = open.filter(
    ({ to, takenBy }) => takenBy && takenBy !== elsewhere && byId.get(to.id)?.status === "offline",
  );
  const failed = facts.failed.filter(({ from, failedAt }) => byId.has(from.id) && now - failedAt < failureShownMs);
  const all = [
    ...own.flatMap((id) => unread.get(id) ?? []).map(mail),
    ...open.filter(({ to }) => own.includes(to.id)).map(unanswered),
    ...dropped.map((request) => failure(request, "its recipient went offline with it in hand", request.timestamp)),
    ...failed.map((request) => failure(request, request.cause, request.failedAt)),
    ...facts.flagged
      .filter((flag) => flag.expiresAt > now && (flag.person === undefined || own.includes(flag.person)))
      .map(({ key, person, source, expiresAt, ...need }) => need),
    ...facts.inspected,
    ...agents.flatMap((agent) => atDialogs(agent, facts.dialogs.get(agent.id) ?? [])),
    ...agents.flatMap((agent) => troubles(agent, unread.get(agent.id)?.[0], now)),
  ];
  // One event is one need. The later in the list says more.
  const events = new Map(all.map((need) => [need.id, need]));
  for (const { need } of facts.dismissed) events.delete(need);
  const heldUp = new Set(facts.inspected.flatMap(({ holds = [] }) => holds));
  const isEcho = ({ kind, agent }: Need): boolean =>
    (kind === "stuck-mail" || kind === "stuck-task") && heldUp.has(agent.id) && byId.get(agent.id)?.status === "idle";
  const needs = [...events.values()].filter((need) => need.kind !== "finished" && !isEcho(need));
  const news = [...events.values()].filter(({ kind }) => kind === "finished");
  const concerned = new Set(needs.map(({ agent }) => agent.id));
  return {
    needs: needs.map(fitToShow).sort((a, b) => a.since - b.since),
    ...(news.length > 0 && { news: news.map(fitToShow) }),
    requests: open
      .filter((request) => !own.includes(request.to.id) && !dropped.includes(request))
      .map(({ id, from, to, excerpt, timestamp }) => ({ id, from, to, excerpt, timestamp }))
      .sort((a, b) => a.timestamp - b.timestamp),
    agents: roster.filter((agent) => agent.status !== "offline" || isListed(agent, now) || concerned.has(agent.id)),
    pausedForAll,
    active: agents.some(
      ({ id, status, starting, seenAt }) =>
        status !== "offline" ||
        (starting && now - seenAt <= patienceMs) ||
        unread.get(id)?.some(({ timestamp }) => now - timestamp <= patienceMs),
    ),
  };
}

function mail({ id, from, timestamp, excerpt, failedRequest }: Unread): Need {
  return {
    kind: "mail",
    id: failedRequest ? derivedId("failed", failedRequest) : id,
    agent: from,
    about: id,
    since: timestamp,
    summary: `${from.name} wrote to you`,
    detail: excerpt,
    remedy: "Run `bridge-harness read`.",
  };
}

function unanswered({ id, from, timestamp, excerpt }: OpenRequest): Need {
  return {
    kind: "request",
    id,
    agent: from,
    about: id,
    since: timestamp,
    summary: `${from.name} is waiting for your answer`,
    detail: excerpt,
    remedy: `Answer with \`bridge-harness send --to ${word(from.name)} --reply-to ${word(id)} TEXT\`.`,
  };
}

function failure({ id, from, to }: OpenRequest, cause: string, since: number): Need {
  return {
    kind: "failed-request",
    id: derivedId("failed", id),
    agent: to,
    about: id,
    since,
    summary: `A request from ${from.name} to ${to.name} failed`,
    detail: cause,
    remedy: `See \`bridge-harness log --thread ${word(id)}\`, and send it again if it is still wanted.`,
  };
}

/** A dialog on a colleague's machine is that colleague's to answer. */
function isAtDialog({ status, origin }: RosterEntry): boolean {
  return status === "waiting" && origin?.kind !== "member";
}

function atDialogs(agent: RosterEntry, dialogs: readonly OpenDialog[]): Need[] {
  if (!isAtDialog(agent)) return [];
  const { name, since = agent.seenAt } = agent;
  const remedy = "Answer it in its window.";
  const need = { kind: "dialog", agent, since, summary: `${name} is waiting at a dialog`, remedy } as const;
  if (dialogs.length === 0) return [{ ...need, id: derivedId("dialog", agent.id, `${since}`) }];
  return dialogs.map(({ id, since, request, unanswerable }) => {
    const choices = request.kind === "questions" ? " --choice N".repeat(request.questions.length) : "";
    const commands = `Run \`bridge-harness approve ${word(name)} --id ${id}${choices}\`, or \`bridge-harness deny ${word(name)} --id ${id} REASON\`.`;
    const way = unanswerable ? `${remedy} ${printable(unanswerable.replace(/\s+/g, " "))}` : commands;
    return { ...need, id, since, detail: gistOf(request), dialog: { request, unanswerable }, remedy: way };
  });
}

/** Mail that waits behind a dialog, a failed turn, the loop limit or a pause is not also called stuck. */
function troubles(entry: RosterEntry, oldest: Unread | undefined, now: number): Need[] {
  const { id, name, status, since = entry.seenAt, failure, held, paused, unread, reason } = entry;
  const isOffline = status === "offline";
  const needs: Need[] = [];
  const add = (kind: Need["kind"], event: unknown, need: Omit<Need, "kind" | "id" | "agent">): void => {
    needs.push({ kind, id: derivedId(kind, id, `${event}`), agent: entry, ...need });
  };
  const isHeldUp = isOffline && entry.starting && now - since > startingMs && now - since < failureShownMs;
  if (isHeldUp) {
    add("dialog", "start", {
      since,
      summary: `${name} was spawned, and has not joined`,
      remedy: "Look at its pane: it may be asking you to log in or to trust the folder.",
    });
  }
  if (failure && needsPerson(failure) && (!isOffline || now - failure.at < failureShownMs)) {
    // Tries in a row are one event, and giving them up is another.
    const event = failure.retryAt === undefined ? failure.at : `row ${failure.since}`;
    add("failed-turn", event, { since: failure.at, detail: failure.cause, ...aboutFailure(name, failure) });
  }
  const { quietSince = now } = entry;
  // A worker's turn has a time limit of its own.
  if (now - quietSince >= silentMs && !entry.supervised && !isWaitedOut(failure)) {
    add("silent", quietSince, {
      since: quietSince,
      summary: `${name} is busy, and shows no sign of life`,
      remedy: `Look with \`bridge-harness peek ${word(name)}\`. If it hangs, run \`bridge-harness interrupt ${word(name)}\`.`,
    });
  }
  if (held > 0 && oldest) {
    add("loop-limit", oldest.id, {
      since: oldest.timestamp,
      summary: `The loop limit holds ${plural(held, "message")} for ${name}`,
      remedy: `Read \`bridge-harness log\`. If the work is real, run \`bridge-harness resume ${word(name)}\`.`,
    });
  }
  const isExplained =
    paused || isAtDialog(entry) || isHeldUp || (!isOffline && (needs.length > 0 || isWaitedOut(failure)));
  if (oldest && !isExplained && now - oldest.timestamp > (status === "busy" ? patienceWhileBusyMs : patienceMs)) {
    add("stuck-mail", oldest.id, {
      since: oldest.timestamp,
      summary: `Mail is stuck for ${name}, which is ${status} with ${unread} unread`,
      detail: isOffline ? undefined : reason,
      remedy: stuckRemedy(entry),
    });
  }
  return needs;
}

function aboutFailure(name: string, failure: Failure): Pick<Need, "summary" | "remedy"> {
  const { kind, retryAt } = failure;
  const again = "prompt it or write to it again";
  if (kind === "limit") {
    const summary = `${name} is ${describeWait(failure) ?? "still limited"}, and a limit is waited for 24 hours at most`;
    return { summary, remedy: `When the limit has ended or been raised, ${again}.` };
  }
  const remedy = kind && retryAt ? `It is tried again at ${timeOfDay(retryAt)}.` : `Mend the cause, then ${again}.`;
  return { summary: `The last turn of ${name} failed`, remedy };
}

/** How to bring an offline agent back. It begins a sentence. */
export function wayBack({ supervised, team }: RosterEntry): string {
  if (supervised) return "Start the supervisor with `bridge-harness supervisor start`";
  return team ? "Start its team with `bridge-harness team up`" : "Resume its conversation";
}

function stuckRemedy(entry: RosterEntry): string {
  const { name, status } = entry;
  if (status === "offline") return `${wayBack(entry)}, or run \`bridge-harness forget ${word(name)}\`.`;
  if (status === "busy") return `Wait for its turn to end, or run \`bridge-harness interrupt ${word(name)}\`.`;
  return "Prompt it, or have it call `read`.";
}

/** A remedy is pasted into a shell, and a foreign client can give itself any name. */
function word(text: string): string {
  return text.replace(/[^\p{L}\p{M}\p{N}_.@-]/gu, "_");
}

function fitToShow({ agent, summary, detail, ...need }: Need): Need {
  const line = (text: string): string =>
    printable(text.replace(/\s+/g, " "))
      .slice(0, 500)
      .replace(/\p{Cs}$/u, "");
  return {
    ...need,
    agent: { id: agent.id, name: line(agent.name) },
    summary: line(summary),
    detail: detail && line(detail),
  };
}
