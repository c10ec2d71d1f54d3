import type { Dialog } from "../dialogs/dialog.ts";
import type { RosterEntry } from "../identity/roster.ts";
import type { OpenRequest } from "../mail/request-records.ts";

/** One thing that the person should see to. */
export interface Need {
  /** More kinds may be added. `request` is one to the person that they have not answered, read or not. */
  readonly kind:
    | "mail"
    | "request"
    | "dialog"
    | "failed-turn"
    | "failed-request"
    | "failed-task"
    | "stuck-task"
    | "review"
    | "landing"
    | "silent"
    | "stuck-mail"
    | "held-mail"
    | "stopped"
    | "budget"
    | "finished"
    | "loop-limit";
  /** The same wherever and whenever this event is seen. */
  readonly id: string;
  /** The agent that wrote, or that is in trouble. */
  readonly agent: { readonly id: string; readonly name: string };
  /** The id of the message or the task that it is about, if there is one. */
  readonly about?: string;
  /** The key of the repository whose task it is about. */
  readonly repository?: string;
  /** The ids of the agents whose work it stops. Their mail and tasks are not also called stuck. */
  readonly holds?: readonly string[];
  readonly since: number;
  /** One line. It holds names, and no other text of a peer's or a provider's. */
  readonly summary: string;
  /** How the message begins, or the cause. It may be private. */
  readonly detail?: string;
  /** What a `dialog` asks, where its host says. It may be private, and is not yet fit to print. */
  readonly dialog?: Dialog;
  readonly remedy: string;
}

/** What needs the person, and what is going on without them. */
export interface Attention {
  /** Oldest first. */
  readonly needs: readonly Need[];
  /** What a notification tells of though it needs nobody: that a team has `finished`. Absent if there is none. */
  readonly news?: readonly Need[];
  /** The open requests that wait for someone else, oldest first. */
  readonly requests: readonly Pick<OpenRequest, "id" | "from" | "to" | "excerpt" | "timestamp">[];
  /** The default roster, and any longer absent agent that a need is about. */
  readonly agents: readonly RosterEntry[];
  readonly pausedForAll: boolean;
  /** Whether a need can still arise if nobody joins: an agent is online, or mail may yet become stuck. */
  readonly active: boolean;
}
