import { BridgeError } from "@bridge-harness/system";

/** How a host is to be opened in a terminal. */
export interface LaunchRequest {
  /** The adapter's name, for a package that has several. */
  readonly host: string;
  /** The spawner's. */
  readonly env: NodeJS.ProcessEnv;
  readonly cwd: string;
  readonly model?: string;
  /** What it may do with no dialog: read; also change the files in `cwd`; also run any command. Absent: as its own settings say. */
  readonly permissions?: "read" | "edit" | "full";
  /** Simple commands that `edit` may run too, also with further arguments. */
  readonly commands: readonly string[];
  /** The names of the variables that the team file gives it. They are set in its terminal. */
  readonly declared: readonly string[];
  /** Folders outside `cwd` that it has to read. */
  readonly readable: readonly string[];
  /** If `cwd` is in a worktree of ours: the same folder in the person's checkout. Where that is trusted, so is `cwd`. */
  readonly original?: string;
  /** If the host was set up for the person's checkout alone, and `cwd` is in a worktree: the folder that was set up. */
  readonly setUpIn?: string;
  /** The conversation to open again, by the key that the adapter gave its `Membership`. It never looks like a flag. */
  readonly resume?: string;
  /** A private folder, which may not exist yet, for files that the flags name. */
  readonly scratch: string;
}

export interface LaunchFlags {
  /** They follow the adapter's `launch`. */
  readonly args: readonly string[];
  readonly variables?: Readonly<Record<string, string>>;
  /**
   * The arguments that open the conversation in `resume`. They come before `args`. A host that has lost it must exit
   * with an error. Without them, a member that is started again begins a new conversation.
   */
  readonly resumeArgs?: readonly string[];
  /** Its agent lives in a daemon, and may be online with no terminal. Resuming then gives it one again. */
  readonly outlivesTerminal?: boolean;
}

/** What the module that an adapter names in `launchFlags` exports as `flagsFor`. It throws if the host cannot comply. */
export type FlagsFor = (request: LaunchRequest) => LaunchFlags | Promise<LaunchFlags>;

/** For a host whose flags cannot give these permissions. */
export function unsupportedPermissions({ host, permissions }: LaunchRequest): BridgeError {
  const remedy = 'Leave "permissions" out, or choose another host';
  return new BridgeError("INVALID_INPUT", `${host} cannot be held to "${permissions}" in a terminal. ${remedy}.`);
}
