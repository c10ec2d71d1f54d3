import { type Batch, BridgeError, messageOf } from "@bridge-harness/core";
import pLimit from "p-limit";
import type { Command, CommandContext } from "../commands/command.ts";
import { parseInvocation } from "../commands/custom.ts";
import { askForTrust, start } from "../commands/settings.ts";
import { commandsOf } from "../commands/table.ts";
import type { Question } from "../events.ts";
import type { Assistant } from "../session/assistant.ts";
import type { Prompt } from "../session/prompt.ts";
import type { Session } from "../session/session.ts";
import type { Dialog } from "./dialog.ts";
import { MailRoute } from "./mail-route.ts";
import type { Transcript } from "./transcript.ts";

const replayedExchanges = 5;

/** Takes the person's prompts and commands, and mail, one at a time. */
export class Chat {
  /** What the person has sent, and that waits for its turn. */
  readonly queued: string[] = [];
  running: { readonly since: number; readonly stop: AbortController } | undefined;
  readonly #assistant: Assistant;
  readonly #transcript: Transcript;
  readonly #dialog: Dialog;
  readonly #redraw: () => void;
  readonly #mail: MailRoute;
  readonly #inOrder = pLimit(1);
  readonly #leaving = new AbortController();
  #shown: Session | undefined;

  constructor(assistant: Assistant, transcript: Transcript, dialog: Dialog, redraw: () => void) {
    this.#assistant = assistant;
    this.#transcript = transcript;
    this.#dialog = dialog;
    this.#redraw = redraw;
    this.#mail = new MailRoute({
      wake: (batch) => this.#enqueue((signal) => this.#turn({ text: batch.text, isMail: true }, signal, batch)),
      show: (batch) => transcript.mail(batch.messages),
      interrupt: () => this.interrupt(),
      onChange: redraw,
    });
  }

  get commands(): Command[] {
    return commandsOf(this.#assistant.extensions.setup);
  }

  /** Resolves once the person has left, and nothing is running. */
  async run(): Promise<void> {
    const { extensions, options } = this.#assistant;
    const left = new Promise((resolve) => this.#leaving.signal.addEventListener("abort", resolve));
    options.signal.addEventListener("abort", () => this.exit());
    if (options.signal.aborted) this.exit();
    this.#transcript.welcome(extensions.setup.places.cwd);
    this.#enqueue(async (signal) => extensions.setup.untrusted.length > 0 && askForTrust(this.#context(signal)));
    this.#enqueue(async (signal) => this.#transcript.note(await start(this.#context(signal))));
    await left;
    await this.#inOrder(() => {});
  }

  submit(text: string): void {
    const { name, args = "" } = parseInvocation(text) ?? {};
    const perform = async (signal: AbortSignal) => {
      this.#transcript.prompt(text);
      await (name === undefined ? this.#turn({ text }, signal) : this.#command(name, args, signal));
    };
    if (this.commands.some((command) => command.name === name && command.atOnce)) {
      void this.#reporting(perform, this.#leaving.signal);
      return;
    }
    this.queued.push(text);
    this.#enqueue((signal) => {
      this.queued.shift();
      return perform(signal);
    });
  }

  interrupt(): void {
    this.running?.stop.abort();
  }

  exit(): void {
    this.#leaving.abort();
    this.interrupt();
  }

  async ask(question: Question, signal: AbortSignal): Promise<number> {
    this.#mail.status("waiting");
    return this.#dialog.ask(question, signal).finally(() => this.#mail.status("busy"));
  }

  #enqueue(job: (signal: AbortSignal) => Promise<unknown>): void {
    this.#mail.status("busy");
    void this.#inOrder(async () => {
      if (this.#leaving.signal.aborted) return;
      this.running = { since: Date.now(), stop: new AbortController() };
      this.#mail.status("busy");
      await this.#reporting(job, this.running.stop.signal);
      await this.#reporting(async () => this.#followSession(), this.#leaving.signal);
      this.running = undefined;
      if (this.#inOrder.pendingCount === 0 && !this.#leaving.signal.aborted) this.#mail.status("idle");
      this.#redraw();
    });
  }

  async #reporting(job: (signal: AbortSignal) => Promise<unknown>, signal: AbortSignal): Promise<void> {
    await job(signal).catch((error: unknown) =>
      signal.aborted ? this.#transcript.note("Cancelled.") : this.#transcript.error(messageOf(error)),
    );
  }

  contextLost(inTurn: boolean): void {
    this.#mail.contextLost(inTurn);
  }

  /** Shows the end of a session that has just been opened, and takes the mail of its agent. */
  #followSession(): void {
    const { session, membership } = this.#assistant;
    if (session === this.#shown || this.#leaving.signal.aborted) return;
    this.#shown = session;
    this.#mail.attach(membership.join());
    membership.recorder?.record([]);
    this.#transcript.replay(session.conversation.recent.slice(-replayedExchanges));
    this.#assistant.measure();
  }

  async #command(name: string, args: string, signal: AbortSignal): Promise<void> {
    const command = this.commands.find((each) => each.name === name);
    if (!command) throw new BridgeError("INVALID_INPUT", `there is no command /${name}. /help lists them.`);
    const outcome = await command.run(args, this.#context(signal));
    if (typeof outcome === "string") this.#transcript.report(outcome);
    else if ("diff" in outcome) this.#transcript.diff(outcome.diff);
    else await this.#turn(outcome, signal);
  }

  async #turn(prompt: Prompt, signal: AbortSignal, batch?: Batch): Promise<void> {
    await this.#mail
      .during(batch, signal, (mail) => this.#assistant.turn({ ...prompt, ...mail }, signal))
      .finally(() => this.#transcript.endAnswer());
  }

  #context(signal: AbortSignal): CommandContext {
    const ask: CommandContext["ask"] = (question, signal) => this.ask(question, signal);
    return { assistant: this.#assistant, commands: this.commands, signal, ask, exit: () => this.exit() };
  }
}
