import type { Status, TurnEnd, Waker } from "@bridge-harness/kit";
import type { HostEvent, ProviderError } from "./host.ts";

interface Turn {
  /** The texts of the model's latest message. */
  words: string[];
  /** Open approvals and questions. A subagent's hold up its parent too. */
  readonly dialogs: Set<string>;
  runningTools: number;
}

/** What an event means for the bridge. */
export interface News {
  readonly session: string;
  /** Text that has entered the conversation. */
  readonly entered?: string;
  /** The id of the dialog that has opened or closed. */
  readonly dialog?: string;
  readonly ending?: TurnEnd | "interrupted";
  /** It stays busy while it waits to try again. */
  readonly limit?: Parameters<Waker["limited"]>[0];
  readonly isTrying?: boolean;
  readonly compacted?: { readonly inTurn: boolean };
}

/** The turns that are running in the service, gathered from its events. */
export class Turns {
  readonly #turns = new Map<string, Turn>();
  /** Text that waits in an inbox, by its id there. Its delivery is announced by that id alone. */
  readonly #queued = new Map<string, string>();
  readonly #rootOf: (session: string) => Promise<string>;

  constructor(rootOf: (session: string) => Promise<string>) {
    this.#rootOf = rootOf;
  }

  statusOf(session: string | undefined): Status {
    const turn = this.#turns.get(session ?? "");
    return !turn ? "idle" : turn.dialogs.size > 0 ? "waiting" : "busy";
  }

  dialogsOf(session: string | undefined): string[] {
    return [...(this.#turns.get(session ?? "")?.dialogs ?? [])];
  }

  /** Counts a tool's start or end. Gives how many of the session's are still running. */
  countTool(session: string, change: 1 | -1): number {
    const turn = this.#turns.get(session);
    if (turn) turn.runningTools = Math.max(0, turn.runningTools + change);
    return turn?.runningTools ?? 0;
  }

  async hear({ type, data }: HostEvent): Promise<News | undefined> {
    switch (type) {
      case "session.execution.started":
      case "session.step.started":
        this.#turnIn(data.sessionID).words = [];
        return { session: data.sessionID, isTrying: true };
      case "session.retry.scheduled": {
        const { failure: cause, limit } = failureOf(data.error);
        return limit && { session: data.sessionID, limit: { ...limit, cause, hostGoesOn: true } };
      }
      case "session.compaction.ended":
        return { session: data.sessionID, compacted: { inTurn: data.reason !== "manual" } };
      case "session.text.ended":
        this.#turns.get(data.sessionID)?.words.push(data.text);
        return undefined;
      case "session.execution.succeeded":
        return this.#end(data.sessionID, { words: this.#turnIn(data.sessionID).words.join("\n") });
      case "session.execution.failed":
        return this.#end(data.sessionID, failureOf(data.error));
      case "session.execution.interrupted":
        return this.#end(
          data.sessionID,
          data.reason === "user" ? "interrupted" : { failure: `OpenCode stopped the turn (${data.reason})` },
        );
      case "session.inbox.enqueued":
        if (data.item.type === "synthetic") this.#queued.set(data.inboxID, data.item.payload.text ?? "");
        return undefined;
      case "session.inbox.delivered":
      case "session.inbox.cancelled": {
        const text = this.#queued.get(data.inboxID);
        this.#queued.delete(data.inboxID);
        return type === "session.inbox.delivered" ? { session: data.sessionID, entered: text } : undefined;
      }
      case "permission.asked":
        return this.#dialog(data.sessionID, data.id, "add");
      case "form.created":
        return this.#dialog(data.form.sessionID, data.form.id, "add");
      case "permission.replied":
        return this.#dialog(data.sessionID, data.requestID, "delete");
      case "form.replied":
      case "form.cancelled":
        return this.#dialog(data.sessionID, data.id, "delete");
      default:
        return undefined;
    }
  }

  #turnIn(session: string): Turn {
    const turn = this.#turns.get(session) ?? { words: [], dialogs: new Set(), runningTools: 0 };
    this.#turns.set(session, turn);
    return turn;
  }

  #end(session: string, ending: News["ending"]): News {
    this.#turns.delete(session);
    return { session, ending };
  }

  async #dialog(asker: string, id: string, change: "add" | "delete"): Promise<News> {
    const session = await this.#rootOf(asker);
    this.#turns.get(session)?.dialogs[change](id);
    return { session, dialog: id };
  }
}

function failureOf({ type, status, message, retryAfterMs }: ProviderError): TurnEnd & { failure: string } {
  const isLimit = status === 429 || type === "provider.rate-limit";
  const until = retryAfterMs ? Date.now() + retryAfterMs : undefined;
  return { failure: `${status ?? ""} ${message}`.trim(), limit: isLimit ? { until } : undefined };
}
