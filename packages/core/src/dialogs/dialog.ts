import * as z from "zod/mini";
import type { Statement } from "../protocol/proofs.ts";

export interface Question {
  readonly question: string;
  readonly choices: readonly string[];
}

/** What a dialog asks. All of it is a model's text. `note` is what else bears on the answer, such as "outside the sandbox". */
export type DialogRequest = { readonly note?: string } & (
  | { readonly kind: "command"; readonly command: string; readonly folder: string }
  | { readonly kind: "edit"; readonly file: string; readonly diff: string }
  | { readonly kind: "tool"; readonly tool: string; readonly input: string }
  | { readonly kind: "questions"; readonly questions: readonly Question[] }
);

/** An open dialog, as the person is shown it. */
export interface Dialog {
  readonly request: DialogRequest;
  /** Present if only its own window can answer it: why, as a sentence. */
  readonly unanswerable?: string;
}

export interface OpenDialog extends Dialog {
  /** That of its need. */
  readonly id: string;
  readonly since: number;
}

/** `allow` holds for this one request. For questions it has one of each question's `choices`, in their order. */
export type DialogAnswer =
  | { readonly decision: "allow"; readonly choices?: readonly string[] }
  | { readonly decision: "deny"; readonly reason?: string };

/** Of a request as text. A longer one is shown cut, and so cannot be answered from outside. */
export const longestRequest = 50_000;
export const longestReason = 4000;

const note = z.optional(z.string());

export const dialogRequest: z.ZodMiniType<DialogRequest> = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("command"), command: z.string(), folder: z.string(), note }),
  z.object({ kind: z.literal("edit"), file: z.string(), diff: z.string(), note }),
  z.object({ kind: z.literal("tool"), tool: z.string(), input: z.string(), note }),
  z.object({
    kind: z.literal("questions"),
    questions: z.array(z.object({ question: z.string(), choices: z.array(z.string()) })),
    note,
  }),
]);

export const dialogAnswer: z.ZodMiniType<DialogAnswer> = z.discriminatedUnion("decision", [
  z.object({ decision: z.literal("allow"), choices: z.optional(z.array(z.string())) }),
  z.object({ decision: z.literal("deny"), reason: z.optional(z.string()) }),
]);

/** The feature that an answer's nudge names, and the part of a message that records a dialog. */
export const dialogFeature = "dialog";

/** An answer on its way to the agent. `id` is this attempt's, under which the agent says what came of it. */
export interface AnswerOrder {
  readonly id: string;
  readonly dialog: string;
  readonly answer: DialogAnswer;
  readonly proof: string;
}

export const answerOrder: z.ZodMiniType<AnswerOrder> = z.object({
  id: z.string().check(z.maxLength(64)),
  dialog: z.string(),
  answer: dialogAnswer,
  proof: z.string(),
});

/** What the person signs. A dialog's id is used once, so the proof answers no other. */
export function statementOf(agent: string, dialog: string, request: DialogRequest, answer: DialogAnswer): Statement {
  return [dialogFeature, agent, dialog, dialogRequest.parse(request), JSON.stringify(dialogAnswer.parse(answer))];
}
