import type { Agent, Need, RosterEntry } from "@bridge-harness/core";
import { withoutSecrets } from "@bridge-harness/core/guards";
import { derivedId } from "@bridge-harness/core/internal";
import { messageOf } from "@bridge-harness/system";
import { isRunning } from "@bridge-harness/system/processes";
import { expectBack } from "@bridge-harness/tasks/internal";
import { isPaneOpen } from "@bridge-harness/terminal";
import { readFate, startMember } from "./member-start.ts";
import { isWatched, type MemberFiles, type MemberState } from "./member-state.ts";
import { showFailure } from "./member-stop.ts";
import type { MemberLaunch } from "./members.ts";
import type { TeamRecord } from "./team-record.ts";
import { withTerminal } from "./terminals.ts";

const mostRestarts = 5;
const restartWindowMs = 15 * 60_000;
/** A shutdown closes panes too. It has ended this process by then. */
const shutdownMs = 5000;
/** A member that runs, and has not been online for this long, no longer keeps its task from the others. */
const joiningMs = 120_000;
const markEveryMs = 10_000;
const shownCharacters = 400;

/** Starts one member again whenever it has ended, unless the person meant that. */
export class MemberWatch {
  readonly #person: Agent;
  readonly #files: MemberFiles;
  readonly #signal: AbortSignal;
  #runningAt: number | undefined;
  #markedAt = 0;
  #offlineSince: number | undefined;
  #isGivenUpOn: boolean | undefined;
  #startFailure: string | undefined;

  constructor(person: Agent, files: MemberFiles, signal: AbortSignal) {
    this.#person = person;
    this.#files = files;
    this.#signal = signal;
  }

  /** `env` is the one that its pane gets. */
  async look(team: TeamRecord, launch: MemberLaunch, env: NodeJS.ProcessEnv, roster: RosterEntry[]): Promise<void> {
    const state = this.#files.read();
    if (!state || !isWatched(state)) return;
    const { id, pane } = state;
    const isOnline = roster.some((entry) => entry.id === id && entry.status !== "offline");
    // The supervisor starts a worker again.
    if (!pane || (isOnline ? isRunning(pane.pid) : await isPaneOpen(pane))) return this.#whileRunning(state, isOnline);
    // Its host has yet to notice that the pane has gone.
    if (isOnline && !state.outlivesTerminal) return;
    await this.#files.exclusively(async () => {
      const now = this.#files.read();
      if (now?.startedAt === state.startedAt && !now.down) await this.#afterEnding(team, launch, env, now);
    }, this.#signal);
  }

  async #whileRunning({ id, isWorker, startedAt }: MemberState, isOnline: boolean): Promise<void> {
    const now = Date.now();
    const since = this.#offlineSince;
    this.#runningAt = now;
    this.#offlineSince = isOnline ? undefined : (since ?? now);
    if (isWorker && isOnline && since && since > startedAt) {
      const agent = { id, name: this.#files.name };
      await this.#person.ledger.noteDelay({
        kind: "restart",
        agent,
        since: (this.#markedAt ? undefined : this.#files.seenAt({ startedAt })) ?? since,
        until: now,
        cause: "its supervisor had ended",
      });
    }
    if (isOnline && now - this.#markedAt >= markEveryMs) {
      this.#markedAt = now;
      this.#files.markSeen();
    }
    const isGivenUpOn = now - Math.max(this.#offlineSince ?? now, startedAt) > joiningMs;
    if (isGivenUpOn !== this.#isGivenUpOn) await expectBack(this.#person, id, isGivenUpOn ? "never" : "soon");
    this.#isGivenUpOn = isGivenUpOn;
  }

  async #afterEnding(
    team: TeamRecord,
    launch: MemberLaunch,
    env: NodeJS.ProcessEnv,
    state: MemberState,
  ): Promise<void> {
    const [person, files, now] = [this.#person, this.#files, Date.now()];
    const { wasMeant, couldNotResume, cause, at = now, screen = "" } = await readFate(files, state);
    const restarts = state.restarts.filter((time) => now - time < restartWindowMs);
    this.#offlineSince = this.#isGivenUpOn = undefined;
    if (wasMeant) {
      if (now - at >= shutdownMs) await this.#leaveDown(state, "left", cause);
      return;
    }
    if (restarts.length >= mostRestarts) {
      const shown = withoutSecrets(screen, env)
        .replace(/[\s\u2500-\u259f]+/g, " ")
        .slice(-shownCharacters);
      const detail = this.#startFailure && !shown ? this.#startFailure : `${cause}${shown && `. Its screen: ${shown}`}`;
      await showFailure(person, state.id, failureOf({ id: state.id, name: files.name }, detail, now));
      return this.#leaveDown(state, "failing", detail);
    }
    // The first restart comes at once, and each further one after twice as long.
    if (now < (restarts.at(-1) ?? 0) + 500 * 2 ** restarts.length) return;
    // Another try at resuming is part of the same restart, and the number of those has a limit of its own.
    const isSameRestart = couldNotResume && !this.#startFailure;
    if (!isSameRestart) await files.edit({ restarts: [...restarts, now] });
    log(`${files.name}: ${cause}`);
    try {
      const options = { seenAt: this.#runningAt, signal: this.#signal };
      const started = await withTerminal(env, team, (inTerminal) =>
        startMember(person, inTerminal, launch, files, options),
      );
      this.#startFailure = undefined;
      log(
        `${files.name} is ${started.state}, ${started.conversation === "resumed" ? "resumed" : "in a new conversation"}`,
      );
    } catch (error) {
      this.#startFailure = messageOf(error);
      throw error;
    }
  }

  async #leaveDown({ id }: MemberState, down: MemberState["down"], cause: string): Promise<void> {
    await expectBack(this.#person, id, "never");
    await this.#files.edit({ down });
    log(`${this.#files.name} stays down: ${cause}`);
  }
}

function failureOf(agent: Need["agent"], detail: string, since: number): Need {
  return {
    kind: "stopped",
    id: derivedId("restarts", agent.id, `${since}`),
    agent,
    since,
    summary: `${agent.name} keeps ending, and stays down after ${mostRestarts} restarts`,
    detail,
    remedy: "Mend the cause, and run `bridge-harness team up`.",
  };
}

export function log(line: string): void {
  console.log(`${new Date().toISOString()} ${line}`);
}
