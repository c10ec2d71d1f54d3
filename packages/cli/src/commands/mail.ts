import { setTimeout as sleep } from "node:timers/promises";
import { loadSettings } from "@bridge-harness/connect/internal";
import { type Agent, addressOf, BridgeError, frameHistory, messageOf } from "@bridge-harness/core/internal";
import { describeLeftOut, describeSent } from "@bridge-harness/kit/internal";
import { hasCode } from "@bridge-harness/system";
import { type Command, Option } from "commander";
import { inAgentShell } from "../agent-shell.ts";
import { attachmentsJson, attachOption, fetched, filesOf, type Shown } from "../attachments.ts";
import { exitCodes } from "../exit-codes.ts";
import { interruption, jsonValue, positiveNumber, repeatable, textOf } from "../input.ts";
import { messageJson, messageText, print, printJson, warn } from "../output.ts";
import { asPerson, observing, peersTextWarning } from "../session.ts";
import { ask } from "./ask.ts";

interface SendFlags {
  to?: string;
  room?: string;
  project?: string;
  mustReach?: boolean;
  replyTo?: string;
  wake?: false | string[];
  expectReply?: boolean;
  data?: unknown;
  attach?: string[];
  json?: boolean;
}

interface ReadFlags {
  watch?: boolean;
  peek?: boolean;
  wait?: number;
  from?: string;
  search?: string;
  json?: boolean;
}

export function addMailCommands(program: Command): void {
  program
    .command("send")
    .description("send a message to an agent or a room")
    .argument("<text...>", "the message, or - for standard input")
    .option(
      "--to <address>",
      "a name, role:NAME, branch:NAME, room:NAME, * for this project, or repo:* for all worktrees",
    )
    .addOption(new Option("--room <name>", "a room of this project").conflicts("to"))
    .option("--project <name>", "whose room, role or branch is meant (default: this folder's)")
    .option("--must-reach", "exit with 5 if no recipient is online; the message is still stored")
    .option("--reply-to <id>", "the message that this answers")
    .option("--expect-reply", "make it a request: you get the reply, or the reason why there is none")
    .option("--wake <names...>", "in a room, wake only these members; put it after the text")
    .option("--no-wake", "leave it for the recipient's next turn")
    .option("--data <json>", "a JSON value, for programs", jsonValue)
    .addOption(attachOption())
    .option("--json", "print JSON")
    .action(send);

  program
    .command("read")
    .description("print and acknowledge your unread mail")
    .option("--watch", "keep printing mail as it comes")
    .addOption(new Option("--peek", "leave it unread").conflicts(["watch", "from", "search"]))
    .addOption(
      new Option("--wait <seconds>", "wait this long if there is none").argParser(positiveNumber).conflicts("watch"),
    )
    .addOption(new Option("--from <agent>", "instead, look up what this agent sent").conflicts(["watch", "wait"]))
    .addOption(
      new Option("--search <words>", "instead, look up mail with all these words").conflicts(["watch", "wait"]),
    )
    .option("--json", "print one JSON array, or with --watch a line for each message")
    .action((flags: ReadFlags) =>
      flags.from !== undefined || flags.search !== undefined
        ? asPerson({ sendOnly: true }, (agent) => lookUp(agent, flags))
        : asPerson({}, (agent) => (flags.watch ? watch(agent, flags) : read(agent, flags))),
    );

  program
    .command("ask")
    .description("send a question to one agent or several, and print the answers")
    .argument("<text...>", "the question, or - for standard input")
    .requiredOption("--to <agent>", "an agent's name; repeat it to ask several at once", repeatable)
    .option("--timeout <seconds>", "how long to wait", positiveNumber, 300)
    .addOption(attachOption())
    .option("--json", "print JSON")
    .action(ask);

  program
    .command("attachments")
    .description("fetch the attachments of a message, and print their paths")
    .argument("<id>", "the message's id")
    .option("--json", "print JSON")
    .action(printAttachments);
}

async function send(words: string[], { to, room, json, attach, mustReach, ...options }: SendFlags): Promise<void> {
  const address = room === undefined ? to : `room:${room}`;
  if (address === undefined) throw new BridgeError("INVALID_INPUT", "say who it is for, with --to or --room.");
  const text = await textOf(words, loadSettings(process.env).limits.messageBytes);
  await asPerson({ sendOnly: true }, async (agent) => {
    const sent = await agent.send(address, text, { ...options, attach: await filesOf(agent, attach) });
    const { id, to } = sent.message;
    if (json) await printJson({ id, to: addressOf(to), recipients: sent.recipients });
    else await print(`${describeSent(sent)}${await describeLeftOut(agent, sent)}`);
    if (!mustReach || sent.recipients.some(({ stored, online, person }) => stored && (online || person))) return;
    warn("Nobody was reached: no recipient is online.");
    process.exitCode = exitCodes.noAnswer;
  });
}

/** The latest of the caller's mail and its rooms' history. It acknowledges nothing. */
async function lookUp(agent: Agent, { from, search, json }: ReadFlags): Promise<void> {
  const { messages, next } = await agent.history({ from, search, concerning: agent.self });
  const forModel = messages.length > 0 && (await inAgentShell(process.env));
  if (json && forModel) warn(peersTextWarning);
  if (json) await printJson(messages.map(messageJson));
  else if (forModel) await print(frameHistory(messages, agent.limits.handOverCharacters, 0, agent.self));
  else await print(messages.map(messageText).join("\n") || "No such messages.");
  if (next) warn("There may be earlier ones. `bridge-harness log` pages further back.");
}

async function read(agent: Agent, { wait = 0, peek, json }: ReadFlags): Promise<void> {
  const forModel = await inAgentShell(process.env);
  const batch = await agent.take({ waitMs: wait * 1000, characters: forModel && !json ? undefined : Infinity });
  const messages: Shown[] = [];
  if (json || !forModel) for (const message of batch?.messages ?? []) messages.push(await fetched(agent, message));
  if (json && forModel && batch) warn(peersTextWarning);
  if (json) await printJson(messages.map(messageJson));
  else await print((forModel ? batch?.text : messages.map(messageText).join("\n")) || "No new messages.");
  if (peek) return batch?.release();
  await batch?.confirm();
  if (batch && (await agent.oldestUnread(`id:${agent.self.id}`))) warn("More mail is waiting. Read again.");
}

async function watch(agent: Agent, { json }: ReadFlags): Promise<void> {
  if (await inAgentShell(process.env)) {
    const cause = "in an agent's shell, --watch would take mail that its model might never see";
    throw new BridgeError("NOT_ALLOWED", `${cause}. Mail wakes the agent by itself; to wait for some, use --wait.`);
  }
  const signal = interruption();
  const show = (message: Shown): Promise<void> =>
    json ? printJson(messageJson(message)) : print(messageText(message));
  while (!signal.aborted) {
    try {
      const batch = await agent.take({ waitMs: Infinity, characters: Infinity, signal });
      for (const message of batch?.messages ?? []) await show(await fetched(agent, message));
      await batch?.confirm();
    } catch (error) {
      if (!hasCode(error, "BROKER_UNREACHABLE")) throw error;
      warn(`${messageOf(error)} Still watching.`);
      await sleep(2000);
    }
  }
}

function printAttachments(id: string, { json }: { json?: boolean }): Promise<void> {
  return observing(async (bridge) => {
    const files = await attachmentsJson(bridge, (await bridge.message(id)).attachments);
    if (json) await printJson(files);
    else if (files.length === 0) warn("That message has no attachments.");
    else for (const { path, error = "" } of files) await (path ? print(path) : warn(error));
    if (files.some(({ error }) => error)) process.exitCode = exitCodes.failed;
  });
}
