import type { TurnEnd } from "@bridge-harness/core";
import { type ExtensionApi, hostOf, type SessionMessage } from "./host.ts";

export type Ending = TurnEnd | "interrupted";

export interface Turn {
  /** Whether a turn is under way, which it can be while the host calls itself idle. Call it whenever that may change. */
  isOpen(hostIsIdle: boolean): boolean;
  /** Whether the model has yet to give its last answer. */
  isRunning(): boolean;
  /** Forgets the turn under way. True if there was one. */
  abandon(): boolean;
}

/** A host that meant to go on, and has been idle this long, has not. */
const continuationMs = 5000;

function endingOf(messages: readonly SessionMessage[]): Ending {
  const { stopReason, errorMessage = "", content } = messages.findLast(({ role }) => role === "assistant") ?? {};
  if (stopReason === "aborted") return "interrupted";
  if (stopReason === "error") return { failure: errorMessage };
  const parts = typeof content === "object" ? content : [];
  return { words: parts.flatMap(({ type, text }) => (type === "text" ? [text] : [])).join("\n") };
}

/** A turn is one or more runs of the host's loop: a retry, a compaction or a reminder starts another. */
export function followTurns(api: ExtensionApi, onEnd: (ending: Ending) => void): Turn {
  let state: "running" | { readonly ending: Ending; idleSince?: number } | undefined;

  function end(ending: Ending): void {
    state = undefined;
    onEnd(ending);
  }

  api.on("agent_start", () => {
    state = "running";
  });
  api.on("agent_end", ({ messages, willContinue }) => {
    // Pi does not say here whether it will go on.
    if (willContinue || hostOf(api) === "pi") state = { ending: endingOf(messages) };
    else end(endingOf(messages));
  });
  api.on("agent_settled", ({ aborted }) => {
    if (aborted) end("interrupted");
    else if (state) end(state === "running" ? {} : state.ending);
  });

  return {
    isOpen(hostIsIdle) {
      if (typeof state === "object") {
        state.idleSince = hostIsIdle ? (state.idleSince ?? Date.now()) : undefined;
        if (state.idleSince && Date.now() - state.idleSince > continuationMs) end(state.ending);
      }
      return state !== undefined;
    },
    isRunning: () => state === "running",
    abandon() {
      const wasOpen = state !== undefined;
      state = undefined;
      return wasOpen;
    },
  };
}
