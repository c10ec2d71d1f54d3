import { BridgeError } from "@bridge-harness/core";
import { type Entry, hasJournal, peek } from "@bridge-harness/kit/transcript";
import { quote } from "@bridge-harness/system";
import type { Command } from "commander";
import { interruption, positiveNumber } from "../input.ts";
import { print, printJson, warn } from "../output.ts";
import { observing } from "../session.ts";

interface PeekFlags {
  limit: number;
  follow?: boolean;
  json?: boolean;
}

const shownCharacters = 300;

export function addPeekCommands(program: Command): void {
  program
    .command("peek")
    .description("show an agent's latest prompts, words and tool calls, without waking it")
    .argument("<agent>")
    .option("-n, --limit <count>", "how many of the latest", positiveNumber, 20)
    .option("-f, --follow", "keep printing them as they come")
    .option("--json", "print one JSON array, or with --follow a line for each")
    .action(async (agent: string, flags: PeekFlags) => {
      let id = "";
      await observing(async (bridge) => {
        id = await bridge.idOf(agent);
      });
      await show(agent, id, flags);
    });
}

async function show(agent: string, id: string, { limit, follow, json }: PeekFlags): Promise<void> {
  const { env } = process;
  if (!hasJournal(env, id)) {
    const cause = `nothing of ${quote(agent)} is recorded on this machine`;
    const remedy = "Peek where it runs. A program, a plain MCP client and an agent under `wrap` record nothing.";
    throw new BridgeError("NOT_RECORDED", `${cause}. ${remedy}`);
  }
  const entries: Entry[] = [];
  for await (const entry of peek(env, id, { limit, follow: follow ? interruption() : undefined })) {
    if (!follow) entries.push(entry);
    else await (json ? printJson(entry) : print(entryText(entry)));
  }
  if (follow) return;
  if (json) return printJson(entries);
  if (entries.length === 0) return warn(`${agent} has done nothing yet.`);
  await print(entries.map(entryText).join("\n"));
}

/** Further lines are indented, so that none can pass for another entry. */
function entryText({ at, type, name, text }: Entry): string {
  const time = new Date(at).toLocaleString("sv");
  const who = name?.replace(/\s+/g, " ");
  const label = { prompt: "prompt:", mail: `mail from ${who}:`, words: "says:", tool: `calls ${who}` }[type];
  const body = type === "tool" && text.length > shownCharacters ? `${text.slice(0, shownCharacters)}…` : text;
  return `${time}  ${label} ${body.replace(/\r?\n/g, "\n  ")}`;
}
