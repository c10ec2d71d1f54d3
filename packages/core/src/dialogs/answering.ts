import { BridgeError, plural, poll, printable, quote } from "@bridge-harness/system";
import type { Member } from "../identity/member.ts";
import { idKey, presenceOf } from "../identity/presence.ts";
import { findPeer, type Peer } from "../identity/roster.ts";
import { appender, toEntry } from "../protocol/entries.ts";
import { entryId } from "../protocol/ids.ts";
import { agentAddress, fold } from "../protocol/names.ts";
import {
  type AnswerOrder,
  type DialogAnswer,
  type DialogRequest,
  dialogFeature,
  longestReason,
  type OpenDialog,
  type Question,
  statementOf,
} from "./dialog.ts";
import { readDialogs } from "./records.ts";
import { gistOf, refusalOf } from "./wording.ts";

const patienceMs = 45_000;

/**
 * Answers one dialog as the person, and waits until the agent's presence says what came of it.
 * `mail` is for the person to send, where the host had no place for the reason.
 */
export async function answerDialog(
  member: Member,
  address: string,
  dialog: string,
  typed: DialogAnswer,
): Promise<{ agent: string; dialog: OpenDialog; mail?: string }> {
  const { link, proofs } = member;
  const { id: agent, name } = await peerAt(member, address);
  const late = new BridgeError(
    "NO_DIALOG",
    `${quote(name)} has no open dialog ${quote(dialog)}: it was answered already, is over, or is another agent's. Nothing was done.`,
  );
  const refusal = (cause: string): BridgeError =>
    new BridgeError("CANNOT_ANSWER", `${printable(cause).replace(/\.$/, "")}. Answer ${quote(name)} in its window.`);
  const record = (await link.call((broker) => readDialogs(broker, agent))).find(({ id }) => id === dialog);
  if (!record) throw late;
  if (record.unanswerable) throw refusal(record.unanswerable);

  const answer = checked(typed, record.request);
  const id = entryId();
  const proof = proofs.prove(statementOf(agent, dialog, record.request, answer));
  const note: AnswerOrder = { id, dialog, answer, proof };
  const { full } = await link.call(appender(toEntry({ kind: "nudge", id, feature: dialogFeature, note }), [agent]));
  if (full.length > 0) throw refusal("its mailbox is full");

  const look = async () => {
    const presence = await link.call((broker) => presenceOf(broker, idKey(agent)));
    return presence ? presence.answers?.find((each) => each.id === id) : "offline";
  };
  const outcome = await poll(look, { withinMs: patienceMs });
  if (!outcome || outcome === "offline") {
    // The answer is in its mailbox, where a host that was only suspended or cut off will find it.
    const cause = outcome ? "went offline before it confirmed" : "has not confirmed";
    throw new BridgeError(
      "CANNOT_ANSWER",
      `${quote(name)} ${cause} your answer, and may still act on it. \`bridge-harness log\` will show if it does.`,
    );
  }
  if (outcome.problem) throw refusal(outcome.problem);
  if (outcome.late) throw late;
  const answered = { agent, dialog: shownOf(record) };
  if (answer.decision === "allow" || !outcome.reasonAsMail) return answered;
  // The request is the model's text, and must not come back to it as the person's.
  return { ...answered, mail: `About your last tool call. ${refusalOf(answer)}` };
}

export async function dialogsOf(member: Member, address: string): Promise<OpenDialog[]> {
  const { id } = await peerAt(member, address);
  return (await member.link.call((broker) => readDialogs(broker, id))).map(shownOf);
}

function shownOf({ id, since, request, unanswerable }: OpenDialog): OpenDialog {
  return { id, since, request, unanswerable };
}

function peerAt({ link, identity }: Member, typed: string): Promise<Peer> {
  const address = agentAddress(typed);
  return link.call((broker) => findPeer(broker, address, identity.profile));
}

function checked(answer: DialogAnswer, request: DialogRequest): DialogAnswer {
  if (answer.decision === "deny") {
    const reason = answer.reason?.trim() || undefined;
    if (!reason || reason.length <= longestReason) return { decision: "deny", reason };
    throw new BridgeError("INVALID_INPUT", `a reason has at most ${longestReason} characters. Send the rest as mail.`);
  }
  const questions = request.kind === "questions" ? request.questions : [];
  const { choices = [] } = answer;
  if (choices.length !== questions.length) {
    const wanted = questions.length > 0 ? `${plural(questions.length, "choice")}, one for each question` : "no choice";
    throw new BridgeError("INVALID_INPUT", `the dialog ${quote(gistOf(request))} takes ${wanted}.`);
  }
  if (questions.length === 0) return { decision: "allow" };
  return { decision: "allow", choices: questions.map((question, index) => choiceOf(question, choices[index] ?? "")) };
}

/** A choice is named by its words, in any letter case, or else by its number. */
function choiceOf({ question, choices }: Question, typed: string): string {
  const found =
    choices.find((choice) => choice === typed) ??
    choices.find((choice) => fold(choice) === fold(typed.trim())) ??
    choices[Number(typed) - 1];
  if (found !== undefined) return found;
  const offered = choices.map(quote).join(", ");
  throw new BridgeError("INVALID_INPUT", `${quote(typed)} is no choice for ${quote(question)}. It has ${offered}.`);
}
