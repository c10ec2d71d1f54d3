import { type DialogAnswer, type HostDialog, messageOf, questionsRequest, refusalOf } from "@bridge-harness/kit";
import { type Calls, noForms, requestOf } from "../dialog.ts";
import type { HostEvent, ServerContext } from "./host.ts";

/** The dialog that this event opens, if it opens one that can be described. */
export function dialogOf({ type, data }: HostEvent, context: ServerContext, calls: Calls): HostDialog | undefined {
  if (type === "permission.asked") {
    const { id: requestID, sessionID, source } = data;
    const replyOf = (answer: DialogAnswer) =>
      answer.decision === "allow"
        ? ({ decision: "once" } as const)
        : ({ decision: "reject", message: refusalOf(answer) } as const);
    return {
      request: requestOf({ ...data, input: calls.inputOf(source?.id) }, context.location.directory),
      answer: (answer) => unlessLate(context.permission.reply({ sessionID, requestID, ...replyOf(answer) })),
    };
  }
  if (type !== "form.created") return undefined;
  const { metadata } = data.form;
  const request = metadata?.kind === "question" && questionsRequest(calls.inputOf(metadata.tool?.id));
  return request ? { request, unanswerable: noForms } : undefined;
}

async function unlessLate(reply: Promise<unknown>): Promise<boolean> {
  try {
    await reply;
    return true;
  } catch (error) {
    if (/not ?found/i.test(messageOf(error))) return false;
    throw error;
  }
}
