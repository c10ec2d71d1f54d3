import { resolve } from "node:path";
import {
  type Agent,
  type Batch,
  describeMail,
  loopLimitNotice,
  promptly,
  reservationWarning,
  takePromptly,
  type Waker,
} from "@bridge-harness/kit";
import { showApprovals } from "./dialog.ts";
import type { HostEvent, Session, ToolStart, UserMessage } from "./host.ts";

/** The first turn waits for Copilot CLI's MCP servers before it announces its message. */
const receiptMs = 30_000;
/** An extension is not told of approvals, so it asks for the open ones this often while a tool is under way. */
const dialogPollMs = 400;
const questionTools = ["ask_user", "exit_plan_mode"];
const editTools = ["edit", "create"];
/** Marks a message as another agent's, and not the person's. */
const source = "agent-bridge-harness";

interface Turn {
  /** The model's latest message, if it called no tool. */
  words?: string;
  failure?: string;
  stopped?: boolean;
}

/** Puts mail into one session, and tells the core what Copilot CLI and its person are doing. */
export class Waking {
  readonly #session: Session;
  readonly #agent: Agent;
  readonly #waker: Waker;
  readonly #mayAnswer: boolean;
  /** The names of the tools under way, by call. A subagent's dialog holds up its parent too. */
  readonly #tools = new Map<string, string>();
  #turn: Turn | undefined;
  /** Handed over, and not yet in the conversation. */
  #queued: Batch | undefined;
  #approvalOpen = false;
  #poll: NodeJS.Timeout | undefined;

  constructor(session: Session, agent: Agent, busy: boolean, mayAnswer: boolean) {
    this.#mayAnswer = mayAnswer;
    this.#session = session;
    this.#agent = agent;
    this.#turn = busy ? {} : undefined;
    this.#waker = agent.wakeWith({
      receiptMs,
      reportsTurns: true,
      deliver: (batch) => this.#send(batch),
      interrupt: () => session.abort(),
    });
    this.#report();
    let told: string | undefined;
    agent.onChange(() => {
      const notice = loopLimitNotice(agent);
      if (notice && !told) void promptly(session.log(notice, { level: "warning" }));
      told = notice;
    });
  }

  contextLost(): void {
    this.#waker.contextLost({ inTurn: this.#turn !== undefined });
  }

  hear(event: HostEvent): void {
    if (event.type === "tool.execution_start") this.#toolStarted(event.data, event.agentId);
    else if (event.type === "tool.execution_complete") this.#toolEnded(event.data.toolCallId, event.agentId);
    else if (event.agentId) return;
    else if (event.type === "user.message") this.#entered(event.data);
    else if (event.type === "assistant.turn_start") this.#turn = { stopped: this.#turn?.stopped };
    else if (event.type === "assistant.idle") this.#end();
    else if (event.type === "session.compaction_complete" && event.data.success) this.contextLost();
    else if (!this.#turn) return;
    else if (event.type === "assistant.message") {
      this.#turn.words = event.data.toolRequests?.length ? undefined : event.data.content;
    } else if (event.type === "session.error") {
      const { message, statusCode = "" } = event.data;
      this.#turn.failure = message.includes(`${statusCode}`) ? message : `${statusCode} ${message}`;
    } else if (event.type === "abort") {
      // After Esc, Copilot CLI starts a turn with whatever is in its queue.
      if (this.#queued && !this.#turn.stopped) void promptly(this.#session.abort());
      this.#turn.stopped = true;
    } else return;
    this.#report();
  }

  #entered({ content, source: from = "user", isAutopilotContinuation }: UserMessage): void {
    const isMail = from === source;
    const isPerson = from === "user" && !isAutopilotContinuation;
    // A message that was queued follows the turn before it with no pause.
    const { words, failure, stopped } = this.#turn ?? {};
    if (stopped ? isPerson : (isMail || isPerson) && (words ?? failure) !== undefined) this.#end();
    this.#turn ??= {};
    if (isMail) {
      this.#waker.confirm(content);
      // Copilot CLI hides another agent's message from the person.
      if (this.#queued) void promptly(this.#session.log(describeMail(this.#queued.messages)));
      this.#queued = undefined;
    } else if (isPerson) {
      this.#waker.prompted();
    }
  }

  #end(): void {
    const turn = this.#turn;
    this.#turn = undefined;
    this.#tools.clear();
    if (turn?.stopped) {
      this.#queued = undefined;
      this.#waker.interrupted();
    } else if (turn) {
      this.#waker.turnEnded(turn.failure === undefined ? { words: turn.words } : { failure: turn.failure });
    }
  }

  #toolStarted({ toolCallId, toolName, arguments: input }: ToolStart, subagent: string | undefined): void {
    this.#tools.set(toolCallId, toolName);
    if (subagent || !editTools.includes(toolName) || typeof input?.path !== "string") return;
    void reservationWarning(this.#agent, resolve(input.path)).then(
      (prompt) => prompt && promptly(this.#session.send({ prompt, source: "system", mode: "immediate" })),
    );
  }

  /** During a turn, mail stays with us until a model request is sure to follow. */
  #toolEnded(call: string, subagent: string | undefined): void {
    this.#tools.delete(call);
    if (subagent || this.#turn?.stopped || this.#agent.self.unread === 0) return;
    void takePromptly(this.#waker).then((batch) => batch && this.#send(batch).catch(() => batch.release()));
  }

  async #send(batch: Batch): Promise<void> {
    this.#queued = batch;
    await this.#session.send({ prompt: batch.text, source, mode: "immediate" });
  }

  #report(): void {
    if (this.#tools.size > 0) {
      this.#poll ??= setInterval(() => void this.#countApprovals(), dialogPollMs).unref();
    } else {
      clearInterval(this.#poll);
      this.#poll = undefined;
      this.#approvalOpen = false;
      this.#agent.dialogs.keepOnly();
    }
    const asking = this.#approvalOpen || [...this.#tools.values()].some((tool) => questionTools.includes(tool));
    this.#waker.status(asking ? "waiting" : this.#turn ? "busy" : "idle");
  }

  async #countApprovals(): Promise<void> {
    const pending = await promptly(this.#session.rpc.permissions.pendingRequests());
    if (pending) {
      this.#approvalOpen = pending.items.length > 0;
      showApprovals(this.#agent.dialogs, this.#session, pending.items, this.#mayAnswer);
    }
    this.#report();
  }
}
