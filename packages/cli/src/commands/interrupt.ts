import { type Agent, messageOf } from "@bridge-harness/core";
import { describeSent } from "@bridge-harness/kit/internal";
import { hasCode } from "@bridge-harness/system";
import type { Command } from "commander";
import { exitCodes } from "../exit-codes.ts";
import { textOf } from "../input.ts";
import { print, printJson, warn } from "../output.ts";
import { asPerson } from "../session.ts";

export function addInterruptCommands(program: Command): void {
  program
    .command("interrupt")
    .description("stop an agent's running turn and its command, then send it the text")
    .argument("<agent>")
    .argument("[text...]", "what to tell it; - reads standard input")
    .option("--json", "print one JSON object")
    .action((agent: string, words: string[], { json }: { json?: boolean }) =>
      asPerson({ sendOnly: true }, async (person) => {
        const text = await textOf(words, person.limits.messageBytes);
        const { interrupted, problem } = await stop(person, agent);
        if (problem) {
          process.exitCode = exitCodes.failed;
          warn(problem);
        } else if (!json) await print(interrupted ? `Stopped the turn of ${agent}.` : `${agent} was idle.`);
        const sent = text.trim() === "" ? undefined : await person.send(agent, text);
        if (json) await printJson({ interrupted, problem, id: sent?.message.id, recipients: sent?.recipients });
        else if (sent) await print(describeSent(sent));
      }),
    );
}

async function stop(person: Agent, agent: string): Promise<{ interrupted: boolean; problem?: string }> {
  try {
    return { interrupted: await person.interrupt(agent) };
  } catch (error) {
    if (hasCode(error, "CANNOT_INTERRUPT")) return { interrupted: false, problem: messageOf(error) };
    throw error;
  }
}
