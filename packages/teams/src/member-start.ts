// Starting a member, for the first time or as the agent that it was.
import { randomUUID } from "node:crypto";
import { uptime } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { conversationOfSpawned, leaveConversation, wasInTurn } from "@bridge-harness/connect/internal";
import type { Agent } from "@bridge-harness/core";
import { hasCode } from "@bridge-harness/system";
import { expectBack, tasks } from "@bridge-harness/tasks/internal";
import { type Fate, fateOf } from "./fate.ts";
import { hostFor } from "./launch.ts";
import type { MemberFiles, MemberState } from "./member-state.ts";
import type { MemberLaunch } from "./members.ts";
import type { SpawnResult, Start } from "./request.ts";
import { startAgent } from "./spawn.ts";

export interface MemberStart extends SpawnResult {
  /** What became of its earlier conversation, if it had one. */
  readonly conversation?: "resumed" | "lost";
}

export interface StartOptions {
  /** It begins a new conversation, and is given the team file's tasks again. */
  readonly fresh?: boolean;
  /** When it was last seen running. */
  readonly seenAt?: number;
  readonly signal?: AbortSignal;
}

/** A host may refuse a conversation for a moment, while it is still closing that. */
const resumeTries = 3;
const resumePauseMs = 1000;

/** Call within `files.exclusively`, for a member that is not running. */
export async function startMember(
  person: Agent,
  env: NodeJS.ProcessEnv,
  launch: MemberLaunch,
  files: MemberFiles,
  { fresh, seenAt, signal }: StartOptions,
): Promise<MemberStart> {
  const { name, worker: isWorker = false } = launch;
  const host = isWorker ? launch.host : (await hostFor(launch.host, person.self.cwd, env)).name;
  const stored = files.read();
  const earlier = stored?.host === host && stored.isWorker === isWorker ? stored : undefined;
  if (stored && !earlier) await expectBack(person, stored.id, "never");
  if (earlier && fresh) leaveConversation(env, earlier.id);
  const lasting = {
    key: earlier?.lasting.key ?? randomUUID(),
    conversation: (!fresh && earlier?.lasting.conversation) || randomUUID(),
  };
  const kept = { host, isWorker, lasting, given: (!fresh && stored?.given) || [], restarts: stored?.restarts ?? [] };
  const before = (await person.agents({ all: true })).find(({ id }) => id === earlier?.id);
  const wasCutShort = earlier !== undefined && before?.status === "offline" && wasInTurn(env, earlier.id);
  const fate = earlier?.pane && !earlier.down ? await readFate(files, earlier) : undefined;
  const markedAt = earlier && files.seenAt(earlier);
  const last = earlier && conversationOfSpawned(env, earlier.id)?.conversation;
  let failedResumes = fate?.couldNotResume ? (earlier?.failedResumes ?? 0) + 1 : 0;

  async function onStart(start: Start): Promise<void> {
    await files.save({ ...kept, ...start, failedResumes, startedAt: Date.now() });
    if (start.pane || isWorker) await expectBack(person, start.id, "soon");
  }
  // The note of the old conversation stays until a new one has joined, so a host that cannot start at all loses nothing.
  async function start(): Promise<SpawnResult> {
    const { id, briefing, workplace } = earlier ?? {};
    const resume = failedResumes < resumeTries ? last : undefined;
    const continuation = { id, lasting, resume, briefing, workplace, endingFile: files.endingFile, onStart };
    try {
      return await startAgent(person, env, { ...launch, continuation, signal });
    } catch (error) {
      const state = files.read();
      const hasFailed =
        resume && hasCode(error, "SPAWN_FAILED") && state && (await readFate(files, state)).couldNotResume;
      if (!hasFailed) throw error;
      if (++failedResumes < resumeTries) await sleep(failedResumes * resumePauseMs);
      return start();
    }
  }

  const result = await start();
  const conversation = last ? (files.read()?.isResumed ? "resumed" : "lost") : undefined;
  const agent = { id: result.id, name };
  if (fate && !fate.wasMeant) {
    const cause = conversation === "resumed" ? fate.cause : `${fate.cause}, and began a new conversation`;
    const since = fate.at ?? seenAt ?? markedAt ?? before?.since ?? Date.now();
    await person.ledger.noteDelay({ kind: "restart", agent, since, until: Date.now(), cause });
  }
  if (conversation === "lost" || wasCutShort) {
    // The board gives a holder its task again, and says what happened.
    const wake = wasCutShort && !(await holdsTask(person, name));
    const content = conversation === "lost" ? lostNews : cutShortNews;
    if (wake || conversation === "lost")
      await person.ledger.inform({ to: { ...agent, project: person.self.project }, content, wake });
  }
  return { ...result, conversation };
}

const cutShortNews =
  "You were stopped in the middle of a turn, and have been started again. Check what you had done, and go on from there.";
const lostNews =
  "You have been started again, and your earlier conversation could not be opened. The task board shows what has been done.";

/** Call once its pane has ended. */
export async function readFate(
  { endingFile }: MemberFiles,
  state: MemberState,
): Promise<Fate & { readonly at?: number; readonly screen?: string }> {
  const ending = (await import("@bridge-harness/terminal")).readEnding(endingFile);
  return { ...fateOf(state, ending, Date.now() - uptime() * 1000), at: ending?.at, screen: ending?.screen };
}

/** With `atAnyStep`, also one that is on its way to landing. */
export async function holdsTask(person: Agent, name: string, atAnyStep = false): Promise<boolean> {
  const board = await person.feature(tasks).list();
  return board.some(({ state, assignee, step }) => state === "working" && assignee === name && (atAnyStep || !step));
}
