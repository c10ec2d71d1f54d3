import { projectHere } from "@bridge-harness/connect/internal";
import {
  type Bridge,
  frameHistory,
  type HistoryQuery,
  type Message,
  repositoryOf,
} from "@bridge-harness/core/internal";
import { type Command, Option } from "commander";
import { pushable } from "it-pushable";
import { inAgentShell } from "../agent-shell.ts";
import { interruption, positiveNumber } from "../input.ts";
import { bodyLines, heading, messageJson, messageText, print, printJson, warn } from "../output.ts";
import { observing, peersTextWarning } from "../session.ts";

interface LogFlags
  extends Pick<HistoryQuery, "room" | "project" | "thread" | "from" | "search" | "before" | "temporary"> {
  agent?: string[];
  limit: number;
  all?: boolean;
  follow?: boolean;
  format: keyof typeof formats;
  json?: boolean;
}

const formats = {
  text: (message: Message): Promise<void> => print(messageText(message)),
  jsonl: (message: Message): Promise<void> => printJson(messageJson(message)),
  markdown: (message: Message): Promise<void> => print(markdown(message)),
};

export function addLogCommands(program: Command): void {
  program
    .command("log")
    .description("show, search, follow or export history; it takes nobody's mail")
    .option("--room <name>", "in a room of this project, or repo:NAME of this repository")
    .option("--project <name>", "in a project")
    .option("--thread <id>", "in the thread of this message")
    .option("--from <agent>", "sent by an agent")
    .option("--agent <agents...>", "from or directly to each of these")
    .option("--search <words>", "holding all of these words")
    .option("--temporary", "include those of temporary agents, such as doctor's")
    .option("-n, --limit <count>", "how many of the latest", positiveNumber, 50)
    .addOption(new Option("--all", "all that is kept").conflicts("limit"))
    .option("--before <cursor>", "go on where an earlier log stopped")
    .option("-f, --follow", "keep printing messages as they are sent")
    .addOption(new Option("--format <format>").choices(Object.keys(formats)).default("text"))
    .addOption(new Option("--json", "print one JSON array, or with --follow a line for each").conflicts("format"))
    .action((flags: LogFlags) => observing((bridge) => log(bridge, flags)));
}

async function log(bridge: Bridge, flags: LogFlags): Promise<void> {
  const { room, thread, from, search, before, temporary } = flags;
  const project = flags.project ?? (room && (await homeOf(room, bridge)));
  const query = { room, project, thread, from, search, before, temporary, agents: flags.agent };
  const format = flags.json ? "jsonl" : flags.format;
  const forModel = await inAgentShell(process.env);
  const framed = (message: Message): Promise<void> => print(frameHistory([message], Infinity));
  const show = forModel && format !== "jsonl" ? framed : formats[format];
  if (forModel && format === "jsonl") warn(peersTextWarning);
  // Following starts first, so that nothing falls between the past and what comes next.
  const live = pushable<Message>({ objectMode: true });
  if (flags.follow) await bridge.followHistory(query, (message) => void live.push(message));

  const past = await collect(bridge, query, flags.all ? Infinity : Math.ceil(flags.limit));
  if (flags.json && !flags.follow) return printJson(past.map(messageJson));
  if (show === framed && past.length > 0) await print(frameHistory(past, Infinity));
  else for (const message of past) await show(message);
  if (!flags.follow) return;
  const shown = new Set(past.map(({ id }) => id));
  interruption().addEventListener("abort", () => live.end());
  for await (const message of live) if (!shown.has(message.id)) await show(message);
}

/** What a room of this folder is filed under: its project, or for a `repo:` room its repository's key. */
async function homeOf(room: string, bridge: Bridge): Promise<string> {
  const project = await projectHere(bridge, process.env);
  return /^\s*repo\s*:/i.test(room) ? repositoryOf(process.cwd(), project) : project;
}

async function collect(bridge: Bridge, query: HistoryQuery, limit: number): Promise<Message[]> {
  const pages: (readonly Message[])[] = [];
  for (let { before } = query, left = limit, scanned = 0; ; ) {
    const wanted = Math.min(left, 1000);
    const page = await bridge.history({ ...query, before, limit: wanted });
    pages.unshift(page.messages);
    left -= page.messages.length;
    scanned += page.scanned;
    before = page.next;
    const gaveUp = before && page.messages.length < wanted && Number.isFinite(limit);
    if (gaveUp) warn(`Looked at the latest ${scanned} entries. To look further back, add --before '${before}'.`);
    if (gaveUp || !before || left === 0) return pages.flat();
  }
}

/** The text goes in a fence that is longer than any in it, so it cannot become markup. */
function markdown(message: Message): string {
  const body = bodyLines(message).join("\n");
  const longest = (body.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `### ${heading(message).replace(/[\\`*_[\]<>&!#|~]/g, "\\$&")}\n\n${fence}text\n${body}\n${fence}\n`;
}
