import { resolve } from "node:path";
import {
  type DialogAnswer,
  type DialogRequest,
  type Dialogs,
  questionsRequest,
  type Status,
  toolRequest,
} from "@bridge-harness/kit";
import { poll } from "@bridge-harness/system";
import * as z from "zod/mini";
import type { Doorbell } from "./doorbell.ts";
import type { HookEvent } from "./hook-events.ts";

const Details = z.discriminatedUnion("type", [
  z.object({ type: z.literal("exec"), command: z.string() }),
  z.object({ type: z.literal("edit"), filePath: z.string(), fileDiff: z.string() }),
  z.object({ type: z.literal("info"), title: z.string(), prompt: z.string() }),
  z.object({ type: z.literal("mcp"), serverName: z.string(), toolName: z.string() }),
  z.object({ type: z.literal("ask_user") }),
]);
const OneChoice = z.object({
  questions: z.tuple([z.object({ type: z.literal("choice"), multiSelect: z.optional(z.literal(false)) })]),
});

const noKeyboard = "Gemini CLI takes an answer only as a key, and runs outside tmux and `bridge-harness wrap`.";
const several = "Several of its subagents may be asking, and a key could answer the wrong one.";
const noSingleKey = "Gemini CLI takes an answer only as a key, and this one needs several.";
const patienceMs = 30_000;

/** What a dialog needs of the turn that it is in. */
export interface Surroundings {
  /** Runs `work` while no hook is answered. A dialog shows only after its hook, so none can take this one's place. */
  betweenHooks<T>(work: () => Promise<T>): Promise<T>;
  /** Has the screen looked at again soon. */
  review(): void;
  isTurnOver(): boolean;
}

interface Announced {
  readonly request: DialogRequest;
  readonly unanswerable?: string;
  isShown?: boolean;
}

/** Gemini CLI's hooks tell what a dialog asks, and cannot answer. That takes a key, pressed only while the screen shows it. */
export class KeyDialogs {
  readonly #dialogs: Dialogs;
  readonly #keyboard: Doorbell;
  readonly #turn: Surroundings;
  /** The hook of a dialog leaves out most of a call's input, which the one before it had. */
  #calls: HookEvent[] = [];
  #current: Announced | undefined;

  constructor(dialogs: Dialogs, keyboard: Doorbell, turn: Surroundings) {
    this.#dialogs = dialogs;
    this.#keyboard = keyboard;
    this.#turn = turn;
  }

  hook(event: HookEvent, subagents: number): void {
    const name = event.hook_event_name;
    if (name === "BeforeTool") this.#calls = [...this.#calls.slice(-20), event];
    if (name === "BeforeAgent" || name === "AfterAgent") this.#close();
    if (name !== "Notification") return;
    this.#close();
    const found = this.#read(event);
    const unanswerable = !this.#keyboard.hasTerminal ? noKeyboard : subagents > 1 ? several : found?.unanswerable;
    this.#current = found && { ...found, unanswerable };
  }

  /** Call it with each status that the screen shows. */
  saw(status: Status): void {
    const current = this.#current;
    if (!current) return;
    if (status !== "waiting") {
      if (current.isShown) this.#close();
      return;
    }
    current.isShown = true;
    const { request, unanswerable } = current;
    const answer = (given: DialogAnswer): Promise<boolean> => this.#answer(current, given);
    this.#dialogs.open("dialog", unanswerable ? { request, unanswerable } : { request, answer, reasonAsMail: true });
  }

  #close(): void {
    this.#current = undefined;
    this.#dialogs.close("dialog");
  }

  #read({ details: given, cwd }: HookEvent): Announced | undefined {
    const details = Details.safeParse(given).data;
    const inputOf = (isIt: (call: HookEvent) => boolean | undefined) => this.#calls.findLast(isIt)?.tool_input;
    switch (details?.type) {
      case "exec": {
        const { command } = details;
        const input = inputOf((call) => call.tool_input?.command === command);
        const folder = resolve(cwd, typeof input?.dir_path === "string" ? input.dir_path : "");
        return { request: { kind: "command", command, folder } };
      }
      case "edit":
        return { request: { kind: "edit", file: details.filePath, diff: details.fileDiff } };
      case "info":
        return { request: toolRequest(details.title, details.prompt) };
      case "mcp": {
        const input = inputOf((call) => call.tool_name?.endsWith(`_${details.toolName}`));
        return input && { request: toolRequest(`${details.toolName} of ${details.serverName}`, input) };
      }
      case "ask_user": {
        const input = inputOf((call) => call.tool_name === "ask_user");
        const request = questionsRequest(input);
        return request && { request, unanswerable: OneChoice.safeParse(input).success ? undefined : noSingleKey };
      }
      default:
        return undefined;
    }
  }

  async #answer(dialog: Announced, answer: DialogAnswer): Promise<boolean> {
    const { request } = dialog;
    const [question] = request.kind === "questions" ? request.questions : [];
    const choice =
      question && answer.decision === "allow" ? question.choices.indexOf(answer.choices?.[0] ?? "") + 1 : 1;
    const sign = question ? `1. ${question.choices[0]?.slice(0, 12)}` : "1. Allow once";
    const wasFirst = await this.#turn.betweenHooks(async () => {
      if (this.#current !== dialog) return false;
      const isPressed = await this.#keyboard.answerDialog(sign, answer.decision === "allow" ? choice : "escape");
      this.#close();
      return isPressed;
    });
    this.#turn.review();
    // A refusal ends the turn, and mail from before that end would wake nobody.
    if (wasFirst && answer.decision === "deny") await poll(() => this.#turn.isTurnOver(), { withinMs: patienceMs });
    return wasFirst;
  }
}
