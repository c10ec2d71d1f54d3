import type { ModelReply, ModelRequest } from "../model/script.ts";
import type { ScriptedModel } from "../model/server.ts";
import type { CommandOptions, Sandbox } from "../sandbox.ts";
import { openTerminal, type Terminal } from "../terminal.ts";

/** What a test needs to know to run an agent program offline. */
export interface TestHost {
  /** The name that a person types to start it. */
  command: string;
  /** Installs a pinned version if need be, and returns the command line that runs it. */
  provide(): Promise<string[]>;
  /** Points it at the scripted model and answers its first-run questions, through files and `box.env`. */
  configure(box: Sandbox, modelUrl: string): Promise<void>;
  args: string[];
  /** Added to `args` to continue the folder's latest conversation. */
  resume: string[];
  /** Added after `resume`, for a host that has to be told which conversation that is. */
  latestConversation?(box: Sandbox): Promise<string>;
  /** Set if mail wakes a new conversation only once the person has sent a prompt in it. */
  needsFirstPrompt?: boolean;
  /** On its screen once it takes input, in a new conversation and in a resumed one. */
  ready: string | RegExp;
  /** The line that ends it. */
  quit: string;
  /** It takes back a prompt whose request fails, so mail stays unread until the model has answered it. */
  dropsFailedPrompts?: boolean;
  /** Needed for an adapter that declares its `gaps`. */
  controls?: HostControls;
}

/** A dialog: what it shows, and the keys, by their tmux names, that close it and let the turn go on. */
export interface HostDialog {
  shows: string | RegExp;
  keys: string[];
}

/** A dialog about a command. Its `keys` allow that once. */
export interface HostApproval extends HostDialog {
  open(command: string, request: ModelRequest): ModelReply;
}

/** How a test makes a host do things in a turn. */
export interface HostControls {
  /** The reply that runs `command` with the host's shell tool, and waits for it. */
  shell(command: string, request: ModelRequest): ModelReply;
  /** Set if the host asks before it runs that command. */
  approval?: HostDialog;
  /** How it is made to ask about a command that starts with `sh guarded-`. With it, the suite answers from outside. */
  guarded?: HostApproval;
  /** The model's question "Which colour?", with the choices Red and Blue. */
  question?: HostDialog & { open(request: ModelRequest): ModelReply };
  /** `open` is the reply that brings it up. Left out if the host has no dialogs. */
  dialog?: HostDialog & { open(request: ModelRequest): ModelReply };
  /** Set if a request that the provider refuses can leave a dialog open. */
  afterFailure?: HostDialog;
  /** For a host whose retries cannot be turned down: words in a refusal that make it give up. */
  giveUpOn?: string;
  /** Set if a turn runs in a daemon, and goes on when its terminal is killed. */
  outlivesTerminal?: boolean;
  /** Left out if the host has no subagents. */
  subagent?: {
    /** The reply that starts one. */
    start(prompt: string): ModelReply;
    /** Set if the host asks first. */
    approval?: HostDialog;
    /** The reply that ends one, if words do not. */
    answer?: ModelReply;
    /** For one that runs in the background: text in the request that tells its parent of its end. */
    report?: string;
  };
  /** The line that has it summarize the conversation. Left out if it does not report that request. */
  compact?: string;
  /** Set if a kill in mid-turn ends the agent, but leaves the turn with a daemon, so that a resume is not ready for mail. */
  daemonKeepsTurn?: boolean;
  /** The lines that make it lose its context. Each is left out where the adapter declares that gap. */
  forget?: { compact?: string; clear?: string };
  /** The keys that stop a turn. */
  escape: string[];
  /** For each of those keys, what the screen shows once that key would count. */
  escapeAfter?: (string | RegExp)[];
  /** The arguments that answer one prompt with no terminal. */
  oneOff(prompt: string): string[];
}

export interface StartOptions extends CommandOptions {
  resume?: boolean;
  /** Added to the host's own. */
  args?: string[];
  /** A command line to put in front of the host's, such as `["bridge-harness", "wrap"]`. */
  wrapper?: string[];
}

export interface RunningHost extends Terminal {
  /** Leaves as a person would. */
  quit(): Promise<void>;
}

/** Makes the sandbox a machine where the host is installed and logged in. It overwrites settings, so run it first. */
export async function prepareHost(box: Sandbox, host: TestHost, model: ScriptedModel): Promise<void> {
  await box.addCommand(host.command, await host.provide());
  await host.configure(box, model.url);
}

/** Starts a prepared host in its own terminal, and resolves once it takes input. */
export async function startHost(box: Sandbox, host: TestHost, options: StartOptions = {}): Promise<RunningHost> {
  const { wrapper = [], args = [], resume } = options;
  const latest = resume && host.latestConversation ? [await host.latestConversation(box)] : [];
  const argv = [...wrapper, host.command, ...host.args, ...(resume ? host.resume : []), ...latest, ...args];
  const terminal = await openTerminal(box, argv, options);
  await terminal.shown(host.ready);
  return {
    ...terminal,
    async quit() {
      await terminal.submit(host.quit);
      await terminal.ended();
    },
  };
}

/** The reply that calls one of the bridge's tools, under the name that this request offers it by. */
export function callBridge(request: ModelRequest, tool: string, input: Record<string, unknown> = {}): ModelReply {
  if (request.tools.includes("agent_bridge"))
    return { call: { name: "agent_bridge", input: { action: tool, ...input } } };
  // The built-in agent offers them under their own names. Elsewhere a bare `read` is the host's.
  const pattern = new RegExp(request.tools.includes("who_is_in") ? `^${tool}$` : `bridge.*[_.]${tool}$`);
  const name = request.tools.find((offered) => pattern.test(offered));
  if (!name) throw new Error(`The model was not offered the bridge's "${tool}", only: ${request.tools.join(", ")}`);
  return { call: { name, input } };
}
