import type { Dialogs } from "@bridge-harness/core";
import type { DenyRule, DenyRules } from "@bridge-harness/core/guards";
import { BridgeError } from "@bridge-harness/system";

/** A way to run an agent with no terminal. `invoke`, workers and the sidecar are all written against it. */
export interface Headless {
  /** Tags the resume state, so that it is never handed to another backend. */
  readonly name: string;
  /** What this backend cannot switch off or confine, a sentence each. */
  readonly caveats?: {
    readonly always?: readonly string[];
    readonly withTools?: readonly string[];
  };
  /** Which of these members of a turn it obeys. A turn that has another is refused before `run`. */
  readonly accepts?: readonly ("program" | "maxOutputTokens")[];
  /** Nothing is known to keep it to a lower level, so it is offered only at `full`. */
  readonly onlyFull?: boolean;
  /** It offers the model a turn's `tools`. A worker on any other backend cannot read a long attachment. */
  readonly offersTools?: boolean;
  /** What its error says when its host no longer has the conversation. A worker then begins a new one. */
  readonly lostConversation?: RegExp;
  /** The files that its own settings keep from its model. A worker cannot attach them. */
  denyRules?(place: Pick<Turn, "cwd" | "env">): Promise<readonly DenyRule[]>;
  /** Rejects with the cause if the model gave no answer. No process of the turn is left once it settles. */
  run(turn: Turn): Promise<TurnResult>;
}

/** From least to most: no tools at all; read and search; also change the project's files; also run any command. */
export const permissionLevels = ["none", "read", "edit", "full"] as const;
export type Permissions = (typeof permissionLevels)[number];

export function checkLevel({ name, onlyFull }: Pick<Headless, "name" | "onlyFull">, permissions: Permissions): void {
  if (!onlyFull || permissions === "full") return;
  const cause = `${name} decides for itself what it asks about, so nothing can keep it to ${permissions} permissions`;
  throw new BridgeError("INVALID_INPUT", `${cause}. To let it run any command, give it \`--permissions full\`.`);
}

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Turn {
  /** Plain text. It never runs a command or attaches a file, whatever syntax the host has for those. */
  readonly prompt: string;
  readonly model?: string;
  /** The absolute path of the host's executable, in place of the one on `PATH`. */
  readonly program?: string;
  /** The most that the model may write in answer to one request. Given only with no tools. */
  readonly maxOutputTokens?: number;
  /** With no tools it replaces the host's system prompt. Otherwise it is added to it. */
  readonly system?: string;
  /** A host's hooks, extensions and MCP servers are off at every level, but for its `caveats`. */
  readonly permissions: Permissions;
  readonly cwd: string;
  readonly env: Environment;
  /** Absent for a single call, of which the host keeps as little as it can. */
  readonly conversation?: {
    /** The `state` of the turn before. Absent on the first. */
    readonly state?: string;
    /** The latest exchanges, oldest first, for a backend that has to start a new session. */
    readonly recent?: readonly { readonly prompt: string; readonly answer: string }[];
  };
  /** Offered to the model by a backend that runs in this process. Others offer those that are `lent`. */
  readonly tools?: readonly TurnTool[];
  /** What it may not read or change at `read` and `edit`, besides what the host's own settings deny. */
  readonly denyRules?: DenyRules;
  /** Started for the turn by a backend that runs in this process. Others ignore them. */
  readonly mcpServers?: Readonly<Record<string, McpServerEntry>>;
  /** Ends the turn, which then rejects with the signal's reason. */
  readonly signal: AbortSignal;
  onUpdate(update: TurnUpdate): void;
  /** Present if the person wants to be asked what a host at `full` asks. */
  readonly ask?: Dialogs["ask"];
  /** Call it for each request to the model, as soon as its figures are known. Otherwise the result's are counted. */
  onUsage?(request: RequestUsage): void;
  /** How much of each allowance of a subscription is used. `window` is its length, such as `5h`. */
  onQuota?(quota: readonly { window: string; usedPercent: number; resetsAt?: number }[]): void;
}

export interface TurnTool {
  readonly name: string;
  readonly description: string;
  /** A JSON Schema. */
  readonly inputSchema: Readonly<Record<string, unknown>>;
  /** A host in another process offers it too. */
  readonly lent?: boolean;
  /** A backend that can put an image before its model passes `show`. Its `data` is base64. */
  call(
    input: unknown,
    signal: AbortSignal,
    show?: (image: { mimeType: string; data: string }) => void,
  ): Promise<string>;
}

export type McpServerEntry =
  | { readonly command: string; readonly args?: readonly string[]; readonly env?: Readonly<Record<string, string>> }
  | { readonly url: string; readonly headers?: Readonly<Record<string, string>> };

export type TurnUpdate =
  | { readonly type: "text" | "thought"; readonly text: string }
  | { readonly type: "tool-start"; readonly id: string; readonly name: string; readonly input: unknown }
  | { readonly type: "tool-end"; readonly id: string; readonly failed: boolean };

export interface TurnResult {
  /** The final answer, without what the model said on the way. */
  readonly content: string;
  readonly model: string;
  /** Of this turn alone. */
  readonly usage: Usage;
  /** Resumes the conversation. Opaque to the caller, and free of credentials. */
  readonly state?: string;
  /** Why the answer was cut short, if it was and the backend can tell. */
  readonly stopReason?: "max_tokens" | "max_turn_requests" | "refusal";
}

export interface Usage {
  /** Cached tokens included. */
  readonly inputTokens: number;
  readonly outputTokens: number;
}

export interface RequestUsage extends Usage {
  /** A request that is told of again under its id, with figures that have grown, still counts once. */
  readonly id?: string;
  readonly model?: string;
  readonly provider?: string;
  /** The parts of the input that were read from the cache, and written to it. */
  readonly cachedTokens?: number;
  readonly cacheWriteTokens?: number;
  /** What the host says that it cost. */
  readonly dollars?: number;
}
