import { appendFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type Agent,
  describeMail,
  loopLimitNotice,
  type Message,
  promptly,
  takePromptly,
  type Waker,
} from "@bridge-harness/kit";
import { countdown, isWindows } from "@bridge-harness/system";
import { FileDialogs, type Files } from "./dialog.ts";
import { type HookEvent, lastApiError } from "./host.ts";
import { doorbell, doorbellCommand } from "./names.ts";

/** Qwen Code looks at its input file twice a second, and loads much on its first prompt. */
const receiptMs = 30_000;
/** A turn that ends with no word of a failure for this long was stopped with Esc. */
const lateFailureMs = 3000;
const limitLookMs = 2000;

/**
 * Wakes one Qwen Code, and follows its turns through its hooks. Its inbox for peers is no use here: a message from
 * there is sent again after Esc, and for as long as the provider refuses it.
 */
export class Turns {
  readonly #agent: Agent;
  readonly #waker: Waker;
  readonly #dialogs: FileDialogs | undefined;
  /** Qwen Code hides what a hook adds from the person, and shows them only what a `Stop` hook says. */
  readonly #unshown: Message[] = [];
  /** When the open turn began or last took a step, by the clock of the hooks. */
  #openAt: string | undefined;
  /** When the host last showed that it was working. It is busy between queued turns too. */
  #workedAt = "";

  /** `files` is undefined if this Qwen Code cannot have its own. */
  constructor(agent: Agent, files: Files | undefined) {
    const inputFile = files?.input;
    this.#dialogs = files && new FileDialogs(agent.dialogs, files, () => this.#openAt === undefined);
    const line = `${JSON.stringify({ type: "submit", text: `/${doorbellCommand}` })}\n`;
    this.#agent = agent;
    this.#waker = agent.wakeWith({
      receiptMs,
      reportsTurns: !isWindows,
      ring: () => (inputFile ? appendFile(inputFile, line, { mode: 0o600 }) : undefined),
    });
    if (isWindows) this.#waker.obstacle("on Windows it has no hooks, so it only gets mail when it reads");
    else if (!inputFile) this.#waker.obstacle("Qwen Code was not started by its `qwen` command");
  }

  /** Resolves with the hook's output. */
  async hook(event: HookEvent, gone: AbortSignal): Promise<object> {
    const name = event.hook_event_name;
    if (name === "PermissionRequest") this.#dialogs?.expect();
    if (name === "Notification") await this.#wentIdle(event);
    else if (name === "StopFailure") this.#failed(event);
    else if (name === "PermissionRequest" || name === "PreToolUse") this.#tool(event);
    else if (event.agent_id) return {};
    else if (name === "PostCompact" || event.source === "clear")
      this.#waker.contextLost({ inTurn: this.#openAt !== undefined });
    else if (name === "UserPromptSubmit") return this.#step(event, gone);
    else if (name === "Stop") return this.#stopped(event);
    return {};
  }

  stop(): void {
    this.#dialogs?.closeAll();
    this.#waker.stop();
  }

  /** Comes before each model request: one for a prompt, or one that carries the results of tools. */
  async #step(event: HookEvent, gone: AbortSignal): Promise<object> {
    const { prompt = "", submitted_prompt, timestamp, transcript_path } = event;
    const rung = prompt.includes(doorbell) && (submitted_prompt === undefined || submitted_prompt.startsWith("/"));
    const isPerson = !rung && (submitted_prompt !== undefined || (this.#openAt === undefined && prompt !== ""));
    // A prompt that follows Esc at once can overtake the news that the host was idle.
    if ((rung || isPerson) && this.#openAt !== undefined) this.#waker.interrupted({ newer: rung ? Infinity : 0 });
    this.#openAt = this.#workedAt = timestamp;
    this.#waker.status("busy");
    this.#waker.limited();
    if (transcript_path) void this.#watchForLimit(transcript_path, timestamp);
    if (isPerson) {
      // Esc takes a person's prompt out of the conversation again, so mail waits for the next step.
      this.#waker.prompted();
      return {};
    }

    const batch = await takePromptly(this.#waker);
    if (gone.aborted) batch?.release();
    else if (batch) {
      this.#waker.confirm(batch.text);
      this.#unshown.push(...batch.messages);
      return { hookSpecificOutput: { hookEventName: "UserPromptSubmit", additionalContext: batch.text } };
    }
    if (!rung) return {};
    this.#openAt = undefined;
    return { decision: "block", reason: "bridge-harness: no mail is waiting." };
  }

  /** Qwen Code waits out a rate limit in silence, and only its transcript tells. */
  async #watchForLimit(transcript: string, since: string): Promise<void> {
    for (;;) {
      await sleep(limitLookMs, undefined, { ref: false });
      const cause = this.#openAt === since && (await promptly(lastApiError(transcript, since)));
      if (this.#openAt !== since) return;
      if (!cause || !/\b429\b/.test(cause)) this.#waker.limited();
      else if (!this.#agent.self.failure?.hostGoesOn) this.#waker.limited({ cause, hostGoesOn: true });
    }
  }

  /** `PreToolUse` comes once a tool has been approved. A subagent's dialog holds up its parent too. */
  #tool({ hook_event_name, timestamp, agent_id }: HookEvent): void {
    // A subagent may work in the background of an idle host.
    if (agent_id && this.#openAt === undefined) return;
    this.#openAt = this.#workedAt = timestamp;
    this.#waker.limited();
    this.#waker.status(hook_event_name === "PermissionRequest" ? "waiting" : "busy");
  }

  #stopped({ last_assistant_message: words }: HookEvent): object {
    this.#openAt = undefined;
    this.#waker.turnEnded({ words });
    const lines = [describeMail(this.#unshown.splice(0)), loopLimitNotice(this.#agent)];
    return { systemMessage: lines.filter(Boolean).join("\n") || undefined };
  }

  #failed({ timestamp, error, error_details }: HookEvent): void {
    if (this.#openAt === undefined || timestamp < this.#openAt) return;
    this.#openAt = undefined;
    this.#waker.turnEnded({ failure: error_details ?? error ?? "Qwen Code reported an API error" });
  }

  /** No hook tells of Esc. That for a failure may come late, and so may the transcript's record of one. */
  async #wentIdle({ timestamp, transcript_path }: HookEvent): Promise<void> {
    const since = this.#openAt;
    const { unread } = this.#agent.self;
    const left = countdown(lateFailureMs);
    // While it waits out a limit, the transcript ends with an error after Esc too. Giving up follows its error at once.
    const justNow = this.#agent.self.failure?.hostGoesOn && new Date(Date.parse(timestamp) - 1000).toISOString();
    let failure: string | undefined;
    while (since && this.#openAt === since && timestamp >= this.#workedAt) {
      failure = transcript_path && (await promptly(lastApiError(transcript_path, justNow || since)));
      if (failure || left() < 0) break;
      await sleep(100);
    }
    if (timestamp < this.#workedAt) return;
    this.#dialogs?.closeAll();
    if (this.#openAt !== undefined && failure) this.#waker.turnEnded({ failure });
    else if (this.#openAt !== undefined)
      this.#waker.interrupted({ newer: Math.max(this.#agent.self.unread - unread, 0) });
    this.#openAt = undefined;
    this.#waker.status("idle");
  }
}
