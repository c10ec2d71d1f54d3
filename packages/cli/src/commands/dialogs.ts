import {
  type Agent,
  BridgeError,
  type DialogAnswer,
  describeRequest,
  type OpenDialog,
  type Question,
} from "@bridge-harness/core/internal";
import { printable, quote } from "@bridge-harness/system";
import type { Command } from "commander";
import { exitCodes } from "../exit-codes.ts";
import { repeatable, textOf } from "../input.ts";
import { print, printJson } from "../output.ts";
import { asPerson } from "../session.ts";

interface Flags {
  readonly id?: string;
  readonly choice?: string[];
  readonly json?: boolean;
}

const idFlag = ["--id <need>", "the dialog's id, as `status` shows it"] as const;

export function addDialogCommands(program: Command): void {
  program
    .command("approve")
    .description("allow, once, what an agent's dialog asks, or answer its question")
    .argument("<agent>")
    .option(...idFlag)
    .option("--choice <choice>", "a question's answer, by its words or number; once for each question", repeatable)
    .option("--json", "print one JSON object")
    .action((agent: string, flags: Flags) =>
      asPerson({ sendOnly: true }, async (person) => {
        if (flags.id) return answer(person, agent, flags.id, { decision: "allow", choices: flags.choice }, flags);
        const dialog = await oldestOf(person, agent);
        const given = await askAtTerminal(agent, dialog, flags.choice);
        if (given) return answer(person, agent, dialog.id, given, flags);
        process.exitCode = exitCodes.failed;
        await (flags.json ? printJson({ id: dialog.id, decision: null }) : print("The dialog is still open."));
      }),
    );
  program
    .command("deny")
    .description("refuse what an agent's dialog asks, and tell it why")
    .argument("<agent>")
    .argument("[reason...]", "for the model; - reads standard input")
    .option(...idFlag)
    .option("--json", "print one JSON object")
    .action((agent: string, words: string[], flags: Flags) =>
      asPerson({ sendOnly: true }, async (person) => {
        const reason = await textOf(words, person.limits.messageBytes);
        const dialog = flags.id ? { id: flags.id } : await oldestOf(person, agent);
        await answer(person, agent, dialog.id, { decision: "deny", reason }, flags);
      }),
    );
}

async function answer(person: Agent, agent: string, id: string, given: DialogAnswer, { json }: Flags): Promise<void> {
  const { request } = await person.answerDialog(agent, id, given);
  if (json) return printJson({ id, decision: given.decision, request });
  const done = given.decision === "deny" ? "Denied" : request.kind === "questions" ? "Answered" : "Allowed once";
  await print(`${done}, for ${agent}:\n${describeRequest(request)}`);
}

async function oldestOf(person: Agent, agent: string): Promise<OpenDialog> {
  const [dialog] = await person.dialogsOf(agent);
  if (dialog) return dialog;
  const remedy = "If `bridge-harness status` shows it waiting, answer it in its window";
  throw new BridgeError("NO_DIALOG", `${quote(agent)} has no dialog that can be answered from here. ${remedy}.`);
}

/** Undefined if the person thinks better of it. */
async function askAtTerminal(agent: string, dialog: OpenDialog, chosen?: string[]): Promise<DialogAnswer | undefined> {
  const { id, request, unanswerable } = dialog;
  if (unanswerable) throw new BridgeError("CANNOT_ANSWER", `${unanswerable} Answer ${quote(agent)} in its window.`);
  console.error(describeRequest(request));
  if (!process.stdin.isTTY || !process.stderr.isTTY) {
    const cause = "with no terminal to ask in, an approval must name its dialog";
    throw new BridgeError("INVALID_INPUT", `${cause}. For the request above, add --id ${id}.`);
  }
  const { confirm, isCancel, select } = await import("@clack/prompts");
  const output = process.stderr;
  if (request.kind !== "questions" || chosen) {
    const message = chosen ? `Answer ${chosen.join("; ")}?` : "Allow this once?";
    const isAllowed = (await confirm({ message, initialValue: false, output })) === true;
    return isAllowed ? { decision: "allow", choices: chosen } : undefined;
  }
  const pick = ({ question, choices }: Question) =>
    select({
      message: printable(question),
      options: choices.map((value) => ({ value, label: printable(value) })),
      output,
    });
  const choices: string[] = [];
  for (const question of request.questions) {
    const choice = await pick(question);
    if (isCancel(choice)) return undefined;
    choices.push(choice);
  }
  return { decision: "allow", choices };
}
