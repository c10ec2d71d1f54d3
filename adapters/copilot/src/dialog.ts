import { type DialogAnswer, type DialogRequest, type Dialogs, refusalOf, toolRequest } from "@bridge-harness/kit";
import * as z from "zod/mini";
import type { PendingApproval, Session } from "./host.ts";
import { noConsent } from "./names.ts";

const word = z.optional(z.string());
const Prompt = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("commands"),
    fullCommandText: z.string(),
    warning: word,
    requestSandboxBypass: z.optional(z.boolean()),
  }),
  z.object({ kind: z.literal("write"), fileName: z.string(), diff: z.string() }),
]);

/** Brings the agent's dialogs in line with the approvals that Copilot CLI has open. Any extension may read those. */
export function showApprovals(
  dialogs: Dialogs,
  session: Session,
  pending: readonly PendingApproval[],
  mayAnswer: boolean,
): void {
  dialogs.keepOnly(pending.map(({ requestId }) => requestId));
  for (const { requestId, request: prompt } of pending) {
    const request = requestOf(prompt);
    async function answer(given: DialogAnswer): Promise<boolean> {
      const result =
        given.decision === "allow" ? { kind: "approve-once" } : { kind: "reject", feedback: refusalOf(given) };
      return (await session.rpc.permissions.handlePendingPermissionRequest({ requestId, result })).success;
    }
    dialogs.open(requestId, mayAnswer ? { request, answer } : { request, unanswerable: noConsent });
  }
}

function requestOf(prompt: PendingApproval["request"]): DialogRequest {
  const known = Prompt.safeParse(prompt).data;
  if (!known) return toolRequest(prompt.kind, prompt);
  if (known.kind === "write") return { kind: "edit", file: known.fileName, diff: known.diff };
  const notes = [known.warning, known.requestSandboxBypass && "It would run outside the sandbox."].filter(Boolean);
  return {
    kind: "command",
    command: known.fullCommandText,
    folder: process.cwd(),
    note: notes.join("\n") || undefined,
  };
}
