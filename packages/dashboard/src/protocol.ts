// What the server and the page say to each other. They ship together, so it carries no version.
import type { Connection, Delivery, Message, Need, Reservation, RosterEntry } from "@bridge-harness/core";

export type Party =
  | { readonly type: "agent"; readonly id: string; readonly name: string }
  | { readonly type: "room"; readonly project: string; readonly room: string };

/** The recent messages between two parties, in either direction. */
export interface Exchange {
  readonly between: readonly [Party, Party];
  readonly count: number;
}

/** An agent that the bridge started on this machine. */
export interface Spawned {
  readonly name: string;
  /** Its id on the roster. */
  readonly id?: string;
  readonly kind: "worker" | "pane";
  readonly detail: string;
  readonly stoppable: boolean;
}

export interface Overview {
  readonly agents: readonly RosterEntry[];
  readonly needs: readonly Need[];
  readonly pausedForAll: boolean;
  readonly reservations: readonly Reservation[];
  readonly spawned: readonly Spawned[];
  /** Busiest first. */
  readonly exchanges: readonly Exchange[];
  /** Why some of this is missing or out of date, other than a broker that is away. */
  readonly problem?: string;
}

export type ServerEvent =
  | { readonly type: "connection"; readonly connection: Connection }
  | { readonly type: "overview"; readonly overview: Overview }
  | { readonly type: "message"; readonly message: Message }
  | { readonly type: "deliveries"; readonly deliveries: readonly Delivery[] };

/** A part of the traffic. All that are given must hold. */
export interface View {
  readonly project?: string;
  readonly room?: string;
  /** Ids. One gives an agent's messages, and two their conversation. */
  readonly agents: readonly string[];
  /** The id of its first message. */
  readonly thread?: string;
  readonly search?: string;
}

export interface TrafficPage {
  /** Oldest first. */
  readonly messages: readonly Message[];
  readonly deliveries: readonly Delivery[];
  readonly next?: string;
  /** How many entries were looked at, if the scan gave up before it had filled the page. */
  readonly gaveUpAfter?: number;
}

/** Each is a POST of `input` to `api/NAME`. A failure is answered with `{ error }`. */
export interface Calls {
  history: { input: View & { before?: string }; output: TrafficPage };
  send: { input: { to: Party; text: string; replyTo?: string }; output: { caveat?: string } };
  wakes: { input: { agent?: string; paused: boolean }; output: object };
  release: { input: { project: string; holder: string; path: string }; output: object };
  stop: { input: { name: string }; output: object };
}
