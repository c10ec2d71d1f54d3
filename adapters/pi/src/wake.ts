import type { Agent, Batch, Waker } from "@bridge-harness/core";
import { takePromptly } from "@bridge-harness/kit";
import { type Context, type CustomMessage, type ExtensionApi, hostOf, tag } from "./host.ts";
import { followLimits } from "./limit.ts";
import { followTurns } from "./turn.ts";

export interface Waking {
  /** Starts to wake this conversation with the agent's mail. */
  attach(agent: Agent, context: Context, isCleared: boolean): void;
  /** Must be called before the host invalidates the context. */
  detach(): void;
  /** Counts a dialog of our own as open until it is answered. omp does not announce one. */
  during<T>(answer: Promise<T>): Promise<T>;
}

/** Neither host announces every way of becoming idle, so one that is not is looked at this often. */
const lookMs = 100;
/** Pi is not idle until a compaction is over. omp is, and says nothing if one fails or is cancelled. */
const longestCompactionMs = { pi: Infinity, omp: 120_000 };
/** omp announces the end of a compaction shortly before it listens again. */
const afterCompactionMs = 500;

function messageFor({ id, text }: Batch): CustomMessage {
  return { customType: tag, content: text, display: true, details: { batch: id } };
}

/** Hands mail to the host, and tells the core what the host and its person are doing. */
export function wakeThrough(api: ExtensionApi): Waking {
  const host = hostOf(api);
  let attached: { waker: Waker; context: Context } | undefined;
  let timer: NodeJS.Timeout | undefined;
  let dialogs = 0;
  let compactingUntil = 0;
  /** The person has entered something, and no turn has started since. */
  let typed = false;

  const lastLimit = followLimits(api);
  const turn = followTurns(api, (ending) => {
    if (ending === "interrupted") attached?.waker.interrupted();
    else attached?.waker.turnEnded({ ...ending, limit: lastLimit(ending.failure) });
  });

  function report(): void {
    clearTimeout(timer);
    if (!attached) return;
    const { waker, context } = attached;
    const isBusy = turn.isOpen(context.isIdle()) || !context.isIdle();
    const status = dialogs > 0 ? "waiting" : isBusy ? "busy" : "idle";
    if (host === "pi" && status === "idle") compactingUntil = 0;
    const compaction = Date.now() < compactingUntil ? "it is compacting its conversation" : undefined;
    const obstacle = context.model ? compaction : "it has no model selected";
    waker.obstacle(obstacle);
    waker.status(status);
    if (status === "busy" || obstacle) timer = setTimeout(report, lookMs).unref();
  }

  function deliver(batch: Batch): void {
    // Mail sent as a "steer" makes omp move a running command to the background. As an "aside" it waits for the
    // command, but never wakes omp after Esc.
    const aside = host === "omp" && !attached?.context.isIdle();
    api.sendMessage(messageFor(batch), { triggerTurn: true, deliverAs: aside ? "aside" : "steer" });
  }

  api.on("message_end", ({ message }, { signal }) => {
    // `/new` aborts the turn, and Pi still moves queued mail into the conversation that it is leaving.
    if (message.customType === tag && !(host === "pi" && signal?.aborted))
      attached?.waker.confirm(JSON.stringify(message.details ?? null));
  });

  api.on("input", ({ source }, context) => {
    if (source === "extension") return;
    typed = true;
    if (!context.isIdle()) attached?.waker.prompted();
  });

  // Mail that was quiet, or stopped by Esc, goes to the model with the person's prompt.
  api.on("before_agent_start", async ({ messageType }) => {
    if (!attached || !typed || messageType === "custom") return undefined;
    const { waker } = attached;
    report();
    const batch = await takePromptly(waker, { all: true });
    waker.prompted();
    return batch && { message: messageFor(batch) };
  });

  api.on("agent_start", () => {
    typed = false;
    report();
  });
  api.on("agent_end", report);
  api.on("agent_settled", report);

  const dialog = (change: number) => () => {
    dialogs = Math.max(0, dialogs + change);
    report();
  };
  api.on("ui_prompt_start", dialog(1));
  api.on("ui_prompt_end", dialog(-1));
  api.on("tool_approval_requested", dialog(1));
  api.on("tool_approval_resolved", dialog(-1));
  if (host === "omp") {
    api.on("tool_execution_start", ({ toolName }) => (toolName === "ask" ? dialog(1)() : undefined));
    api.on("tool_execution_end", ({ toolName }) => (toolName === "ask" ? dialog(-1)() : undefined));
  }

  // Mail during a compaction would start a turn beside it in Pi, and be lost in omp.
  const compacting = () => {
    compactingUntil = Date.now() + longestCompactionMs[host];
    report();
  };
  if (host === "pi") {
    api.on("session_before_compact", compacting);
    api.on("session_before_tree", compacting);
  } else {
    // Listening to `session_before_compact` would switch off omp's harmless compaction in the background, which
    // follows a turn and not a command.
    api.on("session.compacting", (_, { mode }) => (typed || mode === "rpc" ? compacting() : undefined));
  }
  const compacted = () => {
    compactingUntil = Math.min(compactingUntil, Date.now() + afterCompactionMs);
  };
  api.on("session_compact", ({ willRetry }) => {
    attached?.waker.contextLost({ inTurn: willRetry || turn.isRunning() });
    compacted();
  });
  api.on("agent_start", compacted);

  return {
    attach(agent, context, isCleared) {
      const interrupt = () => context.abort();
      attached = { waker: agent.wakeWith({ midTurn: true, reportsTurns: true, deliver, interrupt }), context };
      if (isCleared) attached.waker.contextLost();
      report();
    },
    detach() {
      clearTimeout(timer);
      // Leaving a conversation stops its turn, and the host may say so too late.
      if (turn.abandon()) attached?.waker.interrupted();
      attached?.waker.stop();
      attached = undefined;
    },
    during(answer) {
      dialog(1)();
      return answer.finally(dialog(-1));
    },
  };
}
