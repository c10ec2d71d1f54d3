import {
  type DialogAnswer,
  type DialogRequest,
  type Dialogs,
  editRequest,
  questionsRequest,
  refusalOf,
  toolRequest,
} from "@bridge-harness/kit";
import * as z from "zod/mini";
import type { Activity } from "./activity.ts";

const Asked = z.object({ tool: z.string(), input: z.string(), cwd: z.string(), subagent: z.catch(z.string(), "") });
const Input = z.record(z.string(), z.unknown());
const Bash = z.object({ command: z.string(), dangerouslyDisableSandbox: z.optional(z.boolean()) });

const ofSubagent = "Claude Code would hide a subagent's dialog while it waited for an answer from outside.";
const ofPlan = "Claude Code's dialog for a plan also chooses what it may do from then on.";
/** Where Claude Code shows no dialog it waits for the hook, which must then give way. */
const appearsWithinMs = 30_000;

/**
 * Answers a `PermissionRequest` hook, which runs while the dialog is on screen and usable. The person's No cancels the
 * call. Their Yes tells us nothing, so the dialog counts as open for as long as the host's record says `waiting`.
 */
export async function answerDialog(
  event: unknown,
  dialogs: Dialogs,
  activity: Activity,
  cancelled: AbortSignal,
): Promise<object | undefined> {
  const { tool, input: json, cwd, subagent } = Asked.parse(event);
  const input = Input.parse(JSON.parse(json));
  const request = requestOf(tool, input, cwd);
  const unanswerable = subagent ? ofSubagent : tool === "ExitPlanMode" && ofPlan;
  if (unanswerable) {
    const key = `${subagent} ${json}`;
    void activity.nextDialog(appearsWithinMs).then((over) => {
      if (over) dialogs.open(key, { request, unanswerable });
      over?.addEventListener("abort", () => dialogs.close(key));
    });
    return undefined;
  }
  const over = await activity.nextDialog(appearsWithinMs);
  const answer = over && (await dialogs.ask(request, AbortSignal.any([over, cancelled])));
  return answer && { hookSpecificOutput: { hookEventName: "PermissionRequest", decision: decisionOf(answer, input) } };
}

function requestOf(tool: string, input: object, folder: string): DialogRequest {
  const bash = tool === "Bash" && Bash.safeParse(input).data;
  if (bash) {
    const note = bash.dangerouslyDisableSandbox ? "It would run outside the sandbox." : undefined;
    return { kind: "command", command: bash.command, folder, note };
  }
  const known = ["Write", "Edit"].includes(tool)
    ? editRequest(input)
    : tool === "AskUserQuestion" && questionsRequest(input);
  return known || toolRequest(tool, input);
}

function decisionOf(answer: DialogAnswer, input: object): object {
  if (answer.decision === "deny") return { behavior: "deny", message: refusalOf(answer) };
  if (!answer.choices) return { behavior: "allow" };
  const chosen = (questionsRequest(input)?.questions ?? []).map(({ question }, index) => [
    question,
    answer.choices?.[index],
  ]);
  return { behavior: "allow", updatedInput: { ...input, answers: Object.fromEntries(chosen) } };
}
