import { type ConnectOptions, continueConversation } from "@bridge-harness/connect/internal";
import type { Agent } from "@bridge-harness/core";
import { environmentOf, type ShellOptions, ShellServer } from "@bridge-harness/shell";
import { createAgent } from "./connecting.ts";
import { SpawnedNotes } from "./spawned-notes.ts";
import { Recorder } from "./transcript/recorder.ts";

/** As for `createAgent`. `conversation` is the one that the host has open at the start, if that is known by then. */
export interface MembershipOptions extends ConnectOptions {
  readonly host: string;
  /** How `bridge-harness`, run in the agent's shell, finds the agent to act as. */
  readonly shell?: ShellOptions;
}

/**
 * Which agent a running host is, as the person moves between its conversations. A cleared, new or forked
 * conversation continues the agent. A resumed one switches to the agent that it was before.
 */
export class Membership {
  readonly #options: MembershipOptions;
  /** The conversations that the present agent has had in this process. */
  readonly #conversations = new Set<string>();
  #open: string | undefined;
  #agent: Agent | undefined;
  #shells: ShellServer | undefined;
  #notes: SpawnedNotes | undefined;
  #recorder: Recorder | undefined;

  constructor(options: MembershipOptions) {
    this.#options = options;
    this.#enter(options.conversation);
  }

  /** Undefined before `join` and after `leave`. */
  get agent(): Agent | undefined {
    return this.#agent;
  }

  /** Counts the present agent's requests, and keeps its steps for `peek`. Undefined while there is no agent. */
  get recorder(): Recorder | undefined {
    if (this.#agent) this.#recorder ??= new Recorder(this.#agent, this.#options.env);
    return this.#recorder;
  }

  /** Whether the present agent has had this conversation. */
  has(conversation: string): boolean {
    return this.#conversations.has(conversation);
  }

  /** The present agent. If there is none, one joins with `options` on top of the constructor's. It never throws. */
  join(options: ConnectOptions = {}): Agent {
    if (this.#agent) return this.#agent;
    this.#enter(options.conversation);
    const { env = process.env, shell } = this.#options;
    // A host may keep its API key from the servers that it starts.
    const secrets = (): NodeJS.ProcessEnv => ({ ...(shell?.hostPid && environmentOf(shell.hostPid)), ...env });
    const all = { secrets, ...this.#options, ...options, conversation: this.#open };
    const notes = new SpawnedNotes(all, this.#options.host);
    const agent = createAgent({ ...all, ...notes.identity });
    agent.onChange(() => this.#agent === agent && notes.update(agent, this.#open));
    this.#agent = agent;
    this.#notes = notes;
    this.#shells = new ShellServer(agent, this.#conversations, { ...shell, env });
    return agent;
  }

  /** The host began a conversation in place of the open one. The agent stays, and resuming either gives it again. */
  continueIn(conversation: string): void {
    const { env = process.env, host } = this.#options;
    const previous = this.#open;
    this.#enter(conversation);
    if (previous) continueConversation(env, host, previous, conversation);
    if (this.#agent) this.#notes?.update(this.#agent, conversation);
  }

  /** The host opened an earlier conversation. Resolves with its agent, which may be the present one. */
  async resume(conversation: string, options: ConnectOptions = {}): Promise<Agent> {
    // The two may turn out to have one id, which must be free before it is claimed again.
    while (!this.has(conversation) && (this.#agent || this.#open)) await this.leave();
    this.#enter(conversation);
    return this.join(options);
  }

  /** Resolves once the agent is offline and its id is free. */
  async leave(): Promise<void> {
    const agent = this.#agent;
    const shells = this.#shells;
    if (this.#recorder) await this.#recorder.close();
    await Promise.all([agent?.close(), shells?.close()]);
    if (this.#agent !== agent) return;
    this.#agent = this.#shells = this.#recorder = undefined;
    this.#open = undefined;
    this.#conversations.clear();
  }

  #enter(conversation: string | undefined): void {
    if (!conversation) return;
    this.#open = conversation;
    this.#conversations.add(conversation);
    void this.#shells?.add(conversation);
  }
}
