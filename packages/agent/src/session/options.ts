import type { Environment, Permissions } from "@bridge-harness/headless";

/** The flags of `bridge-harness agent`. */
export interface AgentOptions {
  readonly cwd: string;
  readonly env: Environment;
  /** Ends it. */
  readonly signal: AbortSignal;
  readonly name?: string;
  readonly continue?: boolean;
  /** A session's id or title. */
  readonly resume?: string;
  readonly system?: string;
  readonly timeoutSeconds?: number;
  readonly model?: string;
  readonly thinking?: string;
  readonly maxOutputTokens?: number;
  readonly mode?: string;
  readonly permissions?: Permissions;
  readonly allow?: readonly string[];
  readonly deny?: readonly string[];
  readonly trust?: boolean;
}
