import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import { messageOf } from "@bridge-harness/core";
import type { Headless, Turn, TurnResult } from "@bridge-harness/headless";
import { Membership } from "@bridge-harness/kit";
import { bridgeTools, Conversation, type ConversationOptions, conversationIn } from "@bridge-harness/workers";
import { readMemory } from "../config/kept.ts";
import { type Ask, type Emit, requestOf } from "../events.ts";
import type { Hooks } from "../extensions/hooks.ts";
import { modelHeadless } from "../index.ts";
import { compact, contextShare } from "../loop/compaction.ts";
import { parseState, stateOf } from "../loop/state.ts";
import { beginRun, type Harness, runTurn } from "../loop/turn.ts";
import { type ModelChoice, modelNamedBy, type SelectedModel, selectModel } from "../model/select.ts";
import { alsoOutside, type Consent, consentThrough } from "../permissions/consent.ts";
import { isLevel } from "../permissions/modes.ts";
import { filesDenied } from "../permissions/rules.ts";
import { loadSetup } from "../setup/setup.ts";
import { Extensions } from "./extensions.ts";
import type { AgentOptions } from "./options.ts";
import { compose, type Prompt } from "./prompt.ts";
import { fileToOpen } from "./saved.ts";
import { Session } from "./session.ts";
import { sessionHooks } from "./session-hooks.ts";

/** Where the assistant reports, and asks if a person is there. */
export interface Front {
  readonly emit: Emit;
  readonly ask?: Ask;
}

/** A turn that waits at a question must not run out of time while the person is away. */
const attendedSeconds = 24 * 60 * 60;
const farewellMs = 5000;

/** The agent behind `bridge-harness agent`, whatever it is shown on. It does one thing at a time. */
export class Assistant {
  readonly options: AgentOptions;
  readonly extensions: Extensions;
  readonly membership: Membership;
  session!: Session;
  #choice: ModelChoice;
  #prompt: Prompt | undefined;
  readonly #front: Front;
  readonly #hooks: Hooks;
  readonly #backend: Headless = { name: modelHeadless.name, run: (turn) => this.#run(turn) };

  private constructor(options: AgentOptions, front: Front, extensions: Extensions, file: string) {
    const { env, name, model, thinking, maxOutputTokens } = options;
    this.options = options;
    this.extensions = extensions;
    this.membership = new Membership({
      env,
      name,
      host: modelHeadless.name,
      conversation: basename(file),
      sendTool: "the send tool",
      denyRules: () => filesDenied(extensions.gate.denied, extensions.setup.places),
    });
    this.#choice = { model, thinking, maxOutputTokens };
    this.#front = front;
    this.#hooks = sessionHooks(this, this.#emit);
  }

  /** Reads the settings and the session. It starts no server and runs no hook. */
  static async open(options: AgentOptions, front: Front): Promise<Assistant> {
    const file = await fileToOpen(options);
    const extensions = new Extensions(await loadSetup(options), options, front.ask !== undefined);
    const assistant = new Assistant(options, front, extensions, file);
    assistant.session = new Session(file, await Conversation.open(assistant.#backend, file));
    return assistant;
  }

  get model(): SelectedModel {
    return selectModel(this.options.env, this.extensions.setup.settings, this.#choice);
  }

  /** A choice that is not valid is refused, and changes nothing. */
  choose(change: ModelChoice): void {
    const choice = { ...this.#choice, ...change };
    selectModel(this.options.env, this.extensions.setup.settings, choice);
    this.#choice = choice;
  }

  /** Starts the servers and the session's hooks, and says what was left out. Called again when trust changes. */
  async start(signal: AbortSignal): Promise<void> {
    const { problems, untrusted } = this.extensions.setup;
    const distrust =
      "This folder is not trusted, so its hooks, plugins, MCP servers and allow rules are off. Use /trust or --trust.";
    for (const text of [...problems, ...(untrusted.length > 0 ? [distrust] : [])]) this.#emit({ type: "notice", text });
    await this.extensions.startServers(signal);
    await this.#begin(this.session.conversation.state ? "resume" : "startup", signal);
  }

  /** Opens a saved session as the agent that it was, or without `saved` a new one as the present agent. */
  async switchTo(saved: string | undefined, signal: AbortSignal): Promise<void> {
    const file = saved ?? (await conversationIn(this.options.cwd, this.options.env, "new"));
    const conversation = await Conversation.open(this.#backend, file);
    await this.#end(saved ? "resume" : "clear");
    this.session = new Session(file, conversation);
    if (saved) await this.membership.resume(basename(file));
    else this.membership.continueIn(basename(file));
    if (!saved) this.#emit({ type: "forgot", inTurn: false });
    await this.#begin(saved ? "resume" : "clear", signal);
  }

  turnOptions(signal: AbortSignal): ConversationOptions {
    const { cwd, env, system, timeoutSeconds = this.#front.ask && attendedSeconds } = this.options;
    const { access } = this.extensions.gate;
    // In a mode every tool is on offer, and the gate decides.
    const permissions = isLevel(access) ? access : "full";
    const tools = bridgeTools(() => this.membership.join(), { env, permissions });
    return { cwd, env, system, timeoutSeconds, signal, permissions, tools, recorder: this.membership.recorder };
  }

  async turn(prompt: Prompt, signal: AbortSignal): Promise<Omit<TurnResult, "state">> {
    const model = prompt.command && modelNamedBy(prompt.command.definition, this.model);
    this.#prompt = prompt;
    try {
      return await this.session.conversation.prompt(prompt.text, { ...this.turnOptions(signal), model });
    } finally {
      this.#prompt = undefined;
    }
  }

  /** Replaces the conversation with a summary that heeds `focus`. */
  async compact(focus: string, signal: AbortSignal): Promise<void> {
    const { env } = this.options;
    const { conversation } = this.session;
    const run = beginRun({ env, signal }, this.#harness(), (event) => {
      this.#emit(event);
      if (event.type !== "usage") return;
      this.membership.recorder?.record([{ type: "request", id: randomUUID(), at: Date.now(), ...requestOf(event) }]);
    });
    await conversation.keep(
      stateOf({ messages: await compact(run, parseState(conversation.state).messages, { focus }) }),
      env,
    );
    this.measure();
  }

  /** Works out how full the conversation is. A turn does so by itself. */
  measure(): void {
    this.#emit({
      type: "context",
      share: contextShare(parseState(this.session.conversation.state).messages, this.model),
    });
  }

  async close(): Promise<void> {
    await this.#end(this.#front.ask ? "prompt_input_exit" : "other");
    await Promise.all([this.extensions.servers.close(), this.membership.leave()]);
  }

  get #emit(): Emit {
    return (event) => {
      this.session.record(event);
      this.#front.emit(event);
    };
  }

  async #begin(source: string, signal: AbortSignal): Promise<void> {
    const { context } = await this.#hooks.fire("SessionStart", { names: [source], input: { source } }, signal);
    this.session.notes.push(...context);
  }

  async #end(reason: string): Promise<void> {
    await this.#hooks
      .fire("SessionEnd", { names: [reason], input: { reason } }, AbortSignal.timeout(farewellMs))
      .catch((error: unknown) =>
        this.#emit({ type: "notice", text: `A SessionEnd hook was stopped: ${messageOf(error)}` }),
      );
    this.#hooks.endSession();
  }

  async #run(turn: Turn): Promise<TurnResult> {
    const prompt = this.#prompt ?? { text: turn.prompt };
    const { conversation, journal, notes } = this.session;
    const { places, plugins } = this.extensions.setup;
    const { interject, onSaved } = prompt;
    const { gate } = this.extensions;
    journal.beginTurn();
    return runTurn(turn, {
      ...this.#harness(),
      journal,
      interject,
      notes: async () => [
        { title: "Your memory of this project", text: await readMemory(places) },
        ...plugins.map(({ prompt = "" }) => ({ text: prompt })),
      ],
      compose: (run, tools) => compose(prompt, notes, run, tools),
      checkpoint: onSaved && ((state) => conversation.keep(state, this.options.env).then(onSaved)),
    }).finally(() => gate.endTurn());
  }

  #harness(): Harness {
    const { setup, gate } = this.extensions;
    const tools: Harness["tools"] = (run, equipment) => this.extensions.tools(run, equipment);
    return { setup, gate, tools, hooks: this.#hooks, choice: this.#choice, emit: this.#emit, consent: this.#consent() };
  }

  #consent(): Consent | undefined {
    const { ask } = this.#front;
    if (!ask) return undefined;
    const announced: Ask = async (question, signal) => {
      const input = { message: question.title, notification_type: "permission_prompt" };
      await this.#hooks.fire("Notification", { names: [input.notification_type], input }, signal);
      return ask(question, signal);
    };
    const here = consentThrough(announced, this.extensions.gate, (rules) => this.extensions.alwaysAllow(rules));
    return alsoOutside(here, () => this.membership.agent?.dialogs);
  }
}
