import { loadSettings } from "@bridge-harness/connect/internal";
import type { Agent, AskOptions } from "@bridge-harness/core";
import { describeMissing, describeUnanswered } from "@bridge-harness/kit/internal";
import { inAgentShell } from "../agent-shell.ts";
import { attachmentLine, fetched, filesOf } from "../attachments.ts";
import { exitCodes } from "../exit-codes.ts";
import { interruption, textOf } from "../input.ts";
import { messageJson, messageText, print, printJson, warn } from "../output.ts";
import { asPerson, peersTextWarning } from "../session.ts";

interface AskFlags {
  readonly to: readonly [string, ...string[]];
  readonly timeout: number;
  readonly attach?: string[];
  readonly json?: boolean;
}

interface Question {
  readonly text: string;
  readonly options: AskOptions & { readonly alone: true };
  readonly json: boolean;
  readonly forModel: boolean;
}

export async function ask(words: string[], { to, timeout, attach, json = false }: AskFlags): Promise<void> {
  const text = await textOf(words, loadSettings(process.env).limits.messageBytes);
  await asPerson({}, async (agent) => {
    const files = await filesOf(agent, attach);
    const options = { attach: files, timeoutMs: timeout * 1000, signal: interruption(), alone: true } as const;
    const question = { text, options, json, forModel: await inAgentShell(process.env) };
    await (to.length === 1 ? askOne(agent, to[0], question) : askSeveral(agent, to, question));
  });
}

async function askOne(agent: Agent, to: string, { text, options, json, forModel }: Question): Promise<void> {
  const asked = await agent.takeAnswer(to, text, options);
  const { outcome, message, failure, batch } = asked;
  const [reply] = outcome === "answered" && batch ? batch.messages : [];
  const answer = reply && (await fetched(agent, reply));
  if (json && forModel && answer) warn(peersTextWarning);
  if (json) await printJson({ outcome, id: message.id, failure, answer: answer && messageJson(answer) });
  else if (answer && batch) await print(forModel ? batch.text : answer.content || (JSON.stringify(answer.data) ?? ""));
  if (!json && !forModel) answer?.attachments?.map(attachmentLine).forEach(warn);
  if (!answer) {
    warn(describeUnanswered(asked));
    process.exitCode = exitCodes.noAnswer;
  }
  await batch?.confirm();
}

async function askSeveral(agent: Agent, to: readonly string[], question: Question): Promise<void> {
  const { text, options, json, forModel } = question;
  const { asked, batch } = await agent.takeAnswers(to, text, options);
  const answers = await Promise.all(asked.map(({ answer }) => answer && fetched(agent, answer)));
  if (json) {
    if (forModel && batch) warn(peersTextWarning);
    await printJson(
      asked.map(({ to, outcome, message, failure }, index) => {
        const answer = answers[index];
        return { to, outcome, id: message?.id, failure, answer: answer && messageJson(answer) };
      }),
    );
  } else if (batch && forModel) await print(batch.text);
  else for (const answer of answers) if (answer) await print(messageText(answer));
  for (const each of asked.filter(({ answer }) => !answer)) {
    warn(describeMissing(each));
    process.exitCode = exitCodes.noAnswer;
  }
  await batch?.confirm();
}
