import type { Pane } from "@bridge-harness/terminal";
import type { Membership } from "./members.ts";

export interface SpawnRequest {
  /** A host that has been set up, by name or alias. */
  readonly host: string;
  readonly name: string;
  /** Sent as a request from the spawner. */
  readonly task?: string;
  readonly role?: string;
  /** As the host names it. */
  readonly model?: string;
  /** Default: the spawner's folder. */
  readonly cwd?: string;
  /** Works in a git worktree of its own. */
  readonly worktree?: boolean;
  /** Copies the uncommitted work into that worktree. */
  readonly carry?: boolean;
  /** A read-only worker with no terminal, in place of a pane. It needs the supervisor, and works in the spawner's folder. */
  readonly worker?: boolean;
  readonly hopLimit?: number;
  /** How long to wait for it to come online. Default 60,000. */
  readonly timeoutMs?: number;
  readonly signal?: AbortSignal;
}

/** A request that may come from the person's team file. */
export interface StartRequest extends SpawnRequest {
  readonly membership?: Membership;
  readonly continuation?: Continuation;
}

export interface Workplace {
  readonly cwd: string;
  /** With a worktree: the same folder in the person's checkout. */
  readonly original?: string;
  readonly number?: number;
  readonly variables: Readonly<Record<string, string>>;
  readonly warning?: string;
}

/** What a member has from its earlier starts, and leaves for the next. */
export interface Continuation {
  /** Absent at its first start. */
  readonly id?: string;
  /** Who a worker is. */
  readonly lasting: { readonly key: string; readonly conversation: string };
  /** The host's key for the conversation to open again. */
  readonly resume?: string;
  /** The briefing that this conversation has had. */
  readonly briefing?: string;
  /** It is used as it is. */
  readonly workplace?: Workplace;
  readonly endingFile: string;
  /** Awaited once its pane is open, or its worker runs. */
  onStart(start: Start): Promise<void>;
}

export interface Start {
  readonly id: string;
  readonly workplace: Workplace;
  readonly briefing?: string;
  readonly pane?: Pane;
  readonly isResumed?: boolean;
  /** As in its adapter's launch flags. */
  readonly outlivesTerminal?: boolean;
}

export interface SpawnResult {
  readonly name: string;
  readonly id: string;
  readonly cwd: string;
  /** `starting`: its pane is open, but it has not joined yet. `manual`: there is no multiplexer to open a pane in. */
  readonly state: "online" | "starting" | "manual";
  /** With `manual`, what to paste into a terminal. */
  readonly command?: string;
  /** What its worktree lacks, and where earlier work is. */
  readonly warning?: string;
}

/** What the spawner is told. */
export function describeSpawned({ name, cwd, state, command, warning }: SpawnResult): string {
  const also = warning ? ` ${warning}` : "";
  return {
    online: `${name} is online, in ${JSON.stringify(cwd)}.${also}`,
    starting: `${name} is not online yet. Its pane is open, and may be asking the person to log in or to trust the folder. Its mail waits for it.${also}`,
    manual: `${name} was not started, as this is no cmux, tmux or zellij pane. Its mail waits for it.${also} To start it, paste this into a new terminal:\n${command}`,
  }[state];
}
