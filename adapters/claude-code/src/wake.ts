import type { TurnEnd } from "@bridge-harness/core";
import type { Agent, Batch, Waker } from "@bridge-harness/kit";
import { poll } from "@bridge-harness/system";
import type { Activity } from "./activity.ts";
import type { Inbox } from "./inbox.ts";
import { subscriptionLimit } from "./limit.ts";
import { doorbell, fromYourUser } from "./names.ts";
import type { Signals } from "./signals.ts";

export interface HostProcess {
  readonly activity: Activity;
  readonly signals: Signals;
  /** Without an inbox, the host is woken by a fixed line that says mail has come, and the model fetches its mail with `read`. */
  readonly inbox: Inbox | undefined;
}

/** Prompts that Claude Code writes itself. They fire the same hook as a person's. */
const machinePrompt = /^\s*<(task-notification|cross-session-message|teammate-message|agent-message|channel)\b/;
/** Posted to cut a turn short. The hook blocks it, so it starts no turn of its own. */
const stopLine = "[bridge-harness] This turn was interrupted.";
const stopMs = 5000;
const receiptMs = 10_000;
const noRoute = "it has no inbox socket, and the plugin's SessionStart hook has not been heard from";

/**
 * Gets one agent's mail into Claude Code. Whatever is in the host's queue starts a turn after Esc, so during a turn
 * mail stays with us, and is posted only when the host is about to empty that queue.
 */
export class Wakes {
  readonly #agent: Agent;
  readonly #host: HostProcess;
  readonly #waker: Waker;
  /** Batches with no receipt yet, each with the ids of its messages that no other batch has brought in. */
  readonly #posted = new Map<string, Set<string>>();
  /** The latest batches that hold the person's own words. */
  #proven: string[] = [];
  #setting: string | undefined;
  #hasRoute: boolean;
  #announced: string | undefined;

  constructor(agent: Agent, host: HostProcess) {
    this.#agent = agent;
    this.#host = host;
    this.#waker = agent.wakeWith({
      receiptMs,
      reportsTurns: true,
      interrupt: host.inbox && (() => this.#interrupt()),
      get midTurn() {
        return !host.activity.inTurn;
      },
      ...(host.inbox ? { deliver: (batch) => this.#post(batch) } : { ring: () => host.signals.raise("bell") }),
    });
    this.#hasRoute = host.inbox !== undefined;
    this.#showObstacle();
    void host.signals.watched.then(() => {
      this.#hasRoute = true;
      this.#showObstacle();
    });
    host.signals.onContextLost(() => this.#waker.contextLost({ inTurn: host.activity.inTurn }));
    this.#waker.status(host.activity.status);
    host.activity.onChange = (interrupted) => {
      if (interrupted) this.#waker.interrupted();
      else this.#waker.status(host.activity.status);
    };
  }

  block(reason: string | undefined): void {
    this.#setting = reason;
    this.#showObstacle();
  }

  /** Takes the receipt if the prompt is mail. A repeat is a second copy, posted while the host was stalled. */
  prompted(prompt: string): "mail" | "repeat" | "stop" | "machine" | "person" {
    if (prompt.startsWith(stopLine)) {
      this.#host.activity.turnStopped();
      return "stop";
    }
    // A queued prompt starts its turn before the record shows that the last one is over.
    this.#host.activity.finishStopping();
    const [id, fresh] = [...this.#posted].find(([batch]) => prompt.includes(batch)) ?? [];
    if (id && fresh) {
      this.#posted.delete(id);
      for (const others of this.#posted.values()) for (const message of fresh) others.delete(message);
      if (fresh.size > 0) this.#host.activity.turnStarted();
      this.#waker.confirm(prompt);
      return fresh.size > 0 ? "mail" : "repeat";
    }
    this.#host.activity.turnStarted();
    if (machinePrompt.test(prompt) || prompt.includes(doorbell)) return "machine";
    this.#waker.prompted();
    return "person";
  }

  /** What the hook should tell the model about a prompt that is mail, if anything. */
  vouchFor(prompt: string): string | undefined {
    return (
      this.#proven
        .filter((batch) => prompt.includes(batch))
        .map(fromYourUser)
        .join("\n") || undefined
    );
  }

  /** The model has answered. The person's own Stop hook may still send it back to work. */
  stopping(end: TurnEnd, transcript: string): void {
    this.#host.activity.turnStopping(transcript, () => this.#waker.turnEnded(end));
  }

  /** `kind` is Claude Code's name for the error. */
  failed(cause: string, kind: string, transcript: string): void {
    const isLimit = kind === "rate_limit";
    this.#waker.turnEnded({ failure: cause, limit: isLimit ? {} : undefined });
    this.#host.activity.turnEnded();
    if (!isLimit) return;
    subscriptionLimit(transcript).then((limit) => limit && this.#waker.limited({ ...limit, cause }), console.error);
  }

  /** Just before a turn's next model call. Resolves with what the hook should tell the model, if anything. */
  async betweenSteps(): Promise<string | undefined> {
    this.#host.activity.turnGoesOn();
    if (this.#setting || !this.#agent.connection.connected || this.#agent.self.unread === 0) return undefined;
    const batch = await this.#waker.take();
    if (!batch) return undefined;
    if (this.#host.inbox) {
      // The core tries again, and reports the cause, once the turn is over.
      await this.#post(batch).catch(() => batch.release());
      return undefined;
    }
    batch.release();
    const newest = batch.messages.at(-1)?.id;
    if (newest === this.#announced) return undefined;
    this.#announced = newest;
    return doorbell;
  }

  #showObstacle(): void {
    this.#waker.obstacle(this.#setting ?? (this.#hasRoute ? undefined : noRoute));
  }

  /** The inbox is the only door: SIGINT ends Claude Code, and no hook runs during a model request or a command. */
  async #interrupt(): Promise<void> {
    const { inbox, activity } = this.#host;
    if (this.#setting) throw new Error("a setting keeps Claude Code from taking messages");
    // Claude Code drops a line that repeats an earlier one.
    await inbox?.post(`${stopLine} (${new Date().toISOString()})`, "now");
    if (await poll(() => !activity.inTurn, { withinMs: stopMs })) return;
    throw new Error("Claude Code stops the turn only after its running command or open dialog. Press Esc there");
  }

  async #post({ id, messages, text }: Batch): Promise<void> {
    this.#posted.set(id, new Set(messages.map((message) => message.id)));
    for (const old of [...this.#posted.keys()].slice(0, -16)) this.#posted.delete(old);
    if (messages.some(({ proven }) => proven)) this.#proven = [...this.#proven.slice(-15), id];
    await this.#host.inbox?.post(text);
  }
}
