import type { DenyRules } from "@bridge-harness/core/guards";
import type { Headless } from "@bridge-harness/headless";
import type { Change, Json } from "./change.ts";

/** Where a command acts: on the person's own settings, or on those of one project. */
export interface Place {
  readonly scope: "user" | "project";
  /** The home folder, or the project's. */
  readonly root: string;
  readonly env: NodeJS.ProcessEnv;
}

export interface McpServer {
  readonly command: string;
  readonly args?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
}

/** One that is reached over Streamable HTTP. */
export interface HttpMcpServer {
  readonly url: string;
  readonly headers?: Readonly<Record<string, string>>;
}

/** Where a host keeps things at one place. What it does not have there is left out. */
export interface HostFiles {
  /** Its settings folder. If that exists, the host is in use. */
  readonly folder: string;
  /** The folder that holds `<name>/SKILL.md`. */
  readonly skills?: string;
  /** Set if a skill there is `<name>.md` instead. */
  readonly flatSkills?: boolean;
  /** The Markdown file that it reads into every conversation. */
  readonly instructions?: string;
  /** Any MCP server, in the host's own format. */
  mcp?(name: string, server: McpServer): Change;
  /** The entry for an HTTP server, which goes where `mcp` puts any other. */
  httpEntry?(server: HttpMcpServer): Json;
}

/** An agent program, and where its files are. */
export interface Host {
  /** Lowercase, as typed after `setup`. */
  readonly name: string;
  readonly title: string;
  readonly aliases?: readonly string[];
  /** Its command on `PATH`, which answers `--version`. */
  readonly program?: string;
  /** The variables that move its settings folder. Each folder that they choose is an account, set up on its own. */
  readonly accountVariables?: readonly string[];
  files(place: Place): HostFiles;
}

export interface SetupContext extends Place {
  readonly files: HostFiles;
  /**
   * The command that runs Node, and finds another if the one that ran setup is removed. A host's own
   * `process.execPath` may be Bun, or the host.
   */
  readonly node: string;
  /** A copy of the adapter's package, with its dependencies, at a path that outlasts an `npx` cache and an upgrade. */
  readonly packageFolder: string;
  /** Asks the host's program, which can take seconds. Undefined if that is not installed or does not run. */
  hostVersion?(): Promise<string | undefined>;
}

export interface CheckContext extends SetupContext {
  /** What the host's program gave as its version. */
  readonly version?: string;
  /** Runs the host's program, with no input and a deadline. `output` is all that it printed. */
  run(...args: string[]): Promise<{ readonly ok: boolean; readonly output: string }>;
}

export type Finding =
  | { readonly status: "ok"; readonly message: string }
  | { readonly status: "warning" | "failure"; readonly message: string; readonly remedy: string };

/** An agent that is being spawned. */
export interface SpawnContext {
  /** The spawner's. */
  readonly env: NodeJS.ProcessEnv;
  readonly cwd: string;
  readonly id: string;
}

/** For a host that does not pass its terminal's variables on to its adapter. These run in the spawner's process. */
export interface SpawnHooks {
  /** Leaves `variables`, which say who the agent is, where the adapter will find them. The host starts afterwards. */
  beforeSpawn(
    context: SpawnContext & {
      readonly variables: Readonly<Record<string, string>>;
      /** False if a person is to paste the command, at some later time. */
      readonly inPane: boolean;
      readonly signal?: AbortSignal;
    },
  ): void | Promise<void>;
  /** The agent came online, failed or was stopped. Removes what was left for it. It may be called more than once. */
  afterSpawn(context: SpawnContext): void | Promise<void>;
}

/** What a host cannot do, each with the reason as a sentence for the person. */
export interface Gaps {
  /** It does not give a turn's last message. The sender is told only that the turn ended. */
  readonly closingWords?: string;
  /** It does not say why a turn failed. The request ends, but the roster shows no failure. */
  readonly failures?: string;
  /** It does not say that a turn was stopped by Esc. The request ends as if the turn had. */
  readonly escape?: string;
  /** It has no dialogs, or does not say when one is open. The sender gets no interim notice. */
  readonly dialogs?: string;
  /** Its dialogs cannot be answered from outside, or are not described. Their needs say to use its window. */
  readonly answers?: string;
  /** Its multiple-choice questions cannot be answered from outside. */
  readonly questions?: string;
  /** It has no route for stopping a turn, so `interrupt` refuses. */
  readonly interrupt?: string;
  /** `interrupt` stops its turn, but a shell command runs on. */
  readonly stopCommand?: string;
  /** It does not say when a usage limit ends, so it is tried at growing intervals. */
  readonly limitEnd?: string;
  /** It does not say when it has compacted its conversation, so it is not given its briefing again. */
  readonly compaction?: string;
  /** The same for a conversation that is cleared. */
  readonly clearing?: string;
  /** A command in its shell cannot speak as the agent, and refuses. */
  readonly shell?: string;
  /** It does not report the requests that it makes for itself, such as for a title or a summary. They are not counted. */
  readonly sideRequests?: string;
  /** It does not report a request whose tool call was stopped. That is not counted. */
  readonly stoppedRequests?: string;
}

/** Connects one host. A package offers its adapters as `export const adapters`. */
export interface Adapter extends Host {
  /** `import.meta.url`, which tells setup what package to copy. */
  readonly module: string;
  /** The host's versions on which the adapter suite has passed. `doctor` warns of any other major version. */
  readonly testedVersions?: readonly string[];
  /** Set if the host cannot be connected for one project alone. */
  readonly userOnly?: boolean;
  /** The command that opens the host in a terminal. Setup records it, so that any agent can spawn this host. */
  readonly launch?: readonly string[];
  /** The path, within the package, of a module that exports `flagsFor`. Without it, a spawn can choose no model or permissions. */
  readonly launchFlags?: string;
  /** The path, within the package, of a module that exports the two {@link SpawnHooks}. */
  readonly spawnHooks?: string;
  /** What mail wakes the host through, as a phrase for the table of hosts: "a plugin". */
  readonly wakes?: string;
  /** Shown after setup: what the person must still do or know. */
  readonly advice?: string;
  /** Set by an adapter that reports its turns: `{}` if the host can do everything. The adapter suite checks it. */
  readonly gaps?: Gaps;
  /** Says what must be in the host's files, and writes nothing. Dry runs, upgrades and uninstalling follow from it. */
  install(context: SetupContext): readonly Change[] | Promise<readonly Change[]>;
  /** For `doctor`, which has seen that the changes are in place: does the host really take them up? Without it, `doctor` warns. */
  check?(context: CheckContext): Promise<readonly Finding[]>;
  /** The files that its settings keep from a model. They hold for `wrap` and plain MCP clients, whose host is not known. */
  readonly denyRules?: DenyRules;
  /** The way to run this host with no terminal. */
  readonly headless?: Headless;
}
