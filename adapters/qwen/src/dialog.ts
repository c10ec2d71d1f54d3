import { createReadStream, statSync } from "node:fs";
import { appendFile } from "node:fs/promises";
import { resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { type DialogRequest, type Dialogs, editRequest, questionsRequest, toolRequest } from "@bridge-harness/kit";
import { countdown, poll } from "@bridge-harness/system";
import * as z from "zod/mini";
import { parse } from "./host.ts";
import { editTools, noChoices } from "./names.ts";

const Event = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("control_request"),
    request_id: z.string(),
    request: z.object({ tool_name: z.string(), input: z.unknown() }),
  }),
  z.object({
    type: z.literal("control_response"),
    response: z.object({ request_id: z.string(), response: z.optional(z.object({ allowed: z.boolean() })) }),
  }),
]);
const Shell = z.object({ command: z.string(), directory: z.optional(z.string()) });

const withChoices = ["ask_user_question", "exit_plan_mode"];
const lookMs = 50;
const patienceMs = 30_000;

export interface Files {
  /** Qwen Code writes all that happens here, and we read it only around a dialog. */
  readonly events: string;
  readonly input: string;
}

/** Answers through the input file. A `PermissionRequest` hook could too, but the dialog would not show while it waited. */
export class FileDialogs {
  readonly #dialogs: Dialogs;
  readonly #files: Files;
  readonly #isTurnOver: () => boolean;
  /** By request: how it ended, once it has. */
  readonly #open = new Map<string, { allowed?: boolean }>();
  #expected: (() => number) | undefined;
  #offset = 0;

  constructor(dialogs: Dialogs, files: Files, isTurnOver: () => boolean) {
    this.#dialogs = dialogs;
    this.#files = files;
    this.#isTurnOver = isTurnOver;
  }

  /** Call it from the hook that comes before a dialog. */
  expect(): void {
    const size = statSync(this.#files.events, { throwIfNoEntry: false })?.size;
    if (size === undefined) return;
    const isFollowing = this.#expected !== undefined;
    this.#expected = countdown(patienceMs);
    if (isFollowing) return;
    this.#offset = size;
    void this.#follow().catch(console.error);
  }

  /** A turn that is stopped leaves no word of its dialogs. */
  closeAll(): void {
    for (const id of [...this.#open.keys()]) this.#close(id, false);
  }

  async #follow(): Promise<void> {
    try {
      while (this.#open.size > 0 || (this.#expected?.() ?? 0) > 0) {
        const added = await buffer(createReadStream(this.#files.events, { start: this.#offset }));
        const whole = added.subarray(0, added.lastIndexOf("\n") + 1);
        this.#offset += whole.length;
        for (const line of whole.toString().split("\n")) if (line.includes('"control_re')) this.#hear(line);
        await sleep(lookMs, undefined, { ref: false });
      }
    } finally {
      this.#expected = undefined;
      this.closeAll();
    }
  }

  #hear(line: string): void {
    const event = parse(() => line, Event);
    if (event?.type === "control_response") this.#close(event.response.request_id, event.response.response?.allowed);
    if (event?.type !== "control_request") return;
    const { request_id: id, request: call } = event;
    const request = requestOf(call.tool_name, call.input);
    this.#open.set(id, {});
    if (withChoices.includes(call.tool_name)) this.#dialogs.open(id, { request, unanswerable: noChoices });
    else
      this.#dialogs.open(id, {
        request,
        reasonAsMail: true,
        answer: ({ decision }) => this.#answer(id, decision === "allow"),
      });
  }

  #close(id: string, allowed: boolean | undefined): void {
    Object.assign(this.#open.get(id) ?? {}, { allowed });
    this.#open.delete(id);
    this.#dialogs.close(id);
  }

  async #answer(id: string, allowed: boolean): Promise<boolean> {
    const outcome = this.#open.get(id);
    await appendFile(
      this.#files.input,
      `${JSON.stringify({ type: "confirmation_response", request_id: id, allowed })}\n`,
    );
    if (!(await poll(() => !this.#open.has(id), { withinMs: patienceMs })))
      throw new Error("Qwen Code did not take the answer");
    if (outcome?.allowed !== allowed) return false;
    // A refusal ends the turn, and mail from before that end would wake nobody.
    if (!allowed) await poll(this.#isTurnOver, { withinMs: patienceMs });
    return true;
  }
}

function requestOf(tool: string, input: unknown): DialogRequest {
  const shell = tool === "run_shell_command" && Shell.safeParse(input).data;
  if (shell) return { kind: "command", command: shell.command, folder: resolve(shell.directory ?? "") };
  const known = editTools.includes(tool) ? editRequest(input) : tool === "ask_user_question" && questionsRequest(input);
  return known || toolRequest(tool, input);
}
