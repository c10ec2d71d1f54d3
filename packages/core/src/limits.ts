import { BridgeError } from "@bridge-harness/system";

/** Passing a limit gets a refusal that names it. */
export interface Limits {
  /** The bytes of one encoded message. */
  readonly messageBytes: number;
  /** The text handed to a model at once. The rest is announced and can be read by id. */
  readonly handOverCharacters: number;
  /** The unread mail of one agent. Past it `send` fails, and nothing old is dropped. */
  readonly unreadMessages: number;
  /** How long unread mail, and an agent that is away, are kept. */
  readonly unreadDays: number;
  /** How long a new bridge keeps history. */
  readonly historyDays: number;
  /** How much history a new bridge keeps, with attachments. */
  readonly historyBytes: number;
  /** The loop limit: how many messages may lead one to the next, with no prompt between, and still wake anyone. */
  readonly hops: number;
  /** How long the holder of a task that this client adds may be away. */
  readonly taskGraceSeconds?: number;
  /** How often such a task is handed out before it fails. */
  readonly taskAttempts?: number;
  /** How many unfinished tasks a repository may have for this client to add one. */
  readonly unfinishedTasks?: number;
}

export const defaultLimits: Limits = {
  messageBytes: 512 * 1024,
  handOverCharacters: 16_000,
  unreadMessages: 10_000,
  unreadDays: 7,
  historyDays: 30,
  historyBytes: 1024 ** 3,
  hops: 50,
  taskGraceSeconds: 30,
  taskAttempts: 3,
  unfinishedTasks: 10_000,
};

/** A later expiry would not be a valid time. */
const mostUnreadDays = 36_500;

/** Fills in what is absent or `undefined`. */
export function completeLimits(given: Partial<Limits>): Limits {
  const chosen = Object.entries(given).filter(([name, value]) => name in defaultLimits && value !== undefined);
  const [invalid] = chosen.find(([, value]) => !(value >= 0)) ?? [];
  if (invalid) throw new BridgeError("INVALID_INPUT", `limits.${invalid} must be a number, and not below 0.`);
  const limits = { ...defaultLimits, ...Object.fromEntries(chosen) };
  return { ...limits, unreadDays: Math.min(limits.unreadDays, mostUnreadDays) };
}

/** How many levels of arrays and objects a message's `data` may have. */
export const deepestData = 100;

export const largestAttachment: number = 25 * 1024 * 1024;
/** On one message. */
export const mostAttachments = 20;

/** With one question. Their answers share one hand-over. */
export const mostAsked = 10;

export const dayMs: number = 24 * 60 * 60 * 1000;
