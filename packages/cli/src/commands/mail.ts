import { setTimeout as sleep } from "node:timers/promises";
import { inAgentShell } from "@bridge-harness/connect";
import { type Agent, addressOf, BridgeError, hasCode, type Message, messageOf } from "@bridge-harness/core";
import { describeSent, describeUnanswered, loadSettings } from "@bridge-harness/kit";
import { type Command, Option } from "commander";
import { exitCodes } from "../exit-codes.ts";
import { interruption, jsonValue, positiveNumber, textOf } from "../input.ts";
import { messageJson, messageText, print, printJson, warn } from "../output.ts";
import { asPerson, peersTextWarning } from "../session.ts";

interface SendFlags {
  to?: string;
  room?: string;
  replyTo?: string;
  wake?: false | string[];
  expectReply?: boolean;
  data?: unknown;
  json?: boolean;
}

interface ReadFlags {
  watch?: boolean;
  wait?: number;
  json?: boolean;
}

export function addMailCommands(program: Command): void {
  program
    .command("send")
    .description("send a message to an agent or a room")
    .argument("<text...>", "the message, or - for standard input")
    .option("--to <address>", "an agent's name, room:NAME, or * for everyone in this project")
    .addOption(new Option("--room <name>", "a room of this project").conflicts("to"))
    .option("--reply-to <id>", "the message that this answers")
    .option("--expect-reply", "make it a request: you get the reply, or the reason why there is none")
    .option("--wake <names...>", "in a room, wake only these members; put it after the text")
    .option("--no-wake", "leave it for the recipient's next turn")
    .option("--data <json>", "a JSON value, for programs", jsonValue)
    .option("--json", "print JSON")
    .action(send);

  program
    .command("read")
    .description("print and acknowledge your unread mail")
    .option("--watch", "keep printing mail as it comes")
    .addOption(
      new Option("--wait <seconds>", "wait this long if there is none").argParser(positiveNumber).conflicts("watch"),
    )
    .option("--json", "print one JSON array, or with --watch a line for each message")
    .action((flags: ReadFlags) => asPerson({}, (agent) => (flags.watch ? watch(agent, flags) : read(agent, flags))));

  program
    .command("ask")
    .description("send a question to an agent, and print its answer")
    .argument("<text...>", "the question, or - for standard input")
    .requiredOption("--to <agent>", "an agent's name")
    .option("--timeout <seconds>", "how long to wait", positiveNumber, 300)
    .option("--json", "print JSON")
    .action(ask);
}

async function send(words: string[], { to, room, json, ...options }: SendFlags): Promise<void> {
  const address = room === undefined ? to : `room:${room}`;
  if (address === undefined) throw new BridgeError("INVALID_INPUT", "say who it is for, with --to or --room.");
  const text = await textOf(words, loadSettings(process.env).limits.messageBytes);
  await asPerson({ sendOnly: true }, async (agent) => {
    const sent = await agent.send(address, text, options);
    const { id, to } = sent.message;
    await (json ? printJson({ id, to: addressOf(to), recipients: sent.recipients }) : print(describeSent(sent)));
  });
}

async function read(agent: Agent, { wait = 0, json }: ReadFlags): Promise<void> {
  const forModel = await inAgentShell(process.env);
  const batch = await agent.take({ waitMs: wait * 1000, characters: forModel && !json ? undefined : Infinity });
  const messages = batch?.messages ?? [];
  if (json && forModel && batch) warn(peersTextWarning);
  if (json) await printJson(messages.map(messageJson));
  else await print((forModel ? batch?.text : messages.map(messageText).join("\n")) || "No new messages.");
  await batch?.confirm();
  if (batch && (await agent.oldestUnread(`id:${agent.self.id}`))) warn("More mail is waiting. Read again.");
}

async function watch(agent: Agent, { json }: ReadFlags): Promise<void> {
  if (await inAgentShell(process.env)) {
    const cause = "in an agent's shell, --watch would take mail that its model might never see";
    throw new BridgeError("NOT_ALLOWED", `${cause}. Mail wakes the agent by itself; to wait for some, use --wait.`);
  }
  const signal = interruption();
  const show = (message: Message): Promise<void> =>
    json ? printJson(messageJson(message)) : print(messageText(message));
  while (!signal.aborted) {
    try {
      const batch = await agent.take({ waitMs: Infinity, characters: Infinity, signal });
      for (const message of batch?.messages ?? []) await show(message);
      await batch?.confirm();
    } catch (error) {
      if (!hasCode(error, "BROKER_UNREACHABLE")) throw error;
      warn(`${messageOf(error)} Still watching.`);
      await sleep(2000);
    }
  }
}

async function ask(words: string[], flags: { to: string; timeout: number; json?: boolean }): Promise<void> {
  const text = await textOf(words, loadSettings(process.env).limits.messageBytes);
  await asPerson({}, async (agent) => {
    const options = { timeoutMs: flags.timeout * 1000, signal: interruption(), alone: true };
    const asked = await agent.takeAnswer(flags.to, text, options);
    const { outcome, message, failure, batch } = asked;
    const answer = outcome === "answered" ? batch?.messages[0] : undefined;
    const forModel = await inAgentShell(process.env);
    if (flags.json && forModel && answer) warn(peersTextWarning);
    if (flags.json) await printJson({ outcome, id: message.id, failure, answer: answer && messageJson(answer) });
    else if (answer && batch) await print(forModel ? batch.text : answer.content);
    if (!answer) {
      warn(describeUnanswered(asked));
      process.exitCode = exitCodes.noAnswer;
    }
    await batch?.confirm();
  });
}
