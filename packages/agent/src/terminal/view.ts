import type { Agent } from "@bridge-harness/core";
import chalk from "chalk";
import { describeCommands } from "../commands/table.ts";
import type { Assistant } from "../session/assistant.ts";
import { describeTodo } from "../tools/notes.ts";
import { characterAt, type Editor } from "./editor.ts";
import { excerpt, plain } from "./format.ts";
import { type Parts, suggestions } from "./keys.ts";
import type { View } from "./screen.tsx";

const mostSuggestions = 8;
const mostTodos = 8;
/** Of a long prompt, this much is drawn on each side of the cursor. */
const draftWindow = { lines: 6, characters: 600 };
const compactNumber = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const modeColours: Readonly<Record<string, typeof chalk>> = {
  "accept-edits": chalk.magenta,
  plan: chalk.cyan,
  "allow-all": chalk.red,
};

/** All that is on the screen at this moment. */
export function viewOf(parts: Parts): View {
  const { assistant, chat, dialog, editor, transcript } = parts;
  const streaming = transcript.streaming();
  const { open } = dialog;
  const { running } = chat;
  const { todos } = assistant.session;
  const next = todos.findIndex(({ status }) => status !== "completed");
  const seconds = running && Math.floor((Date.now() - running.since) / 1000);
  return {
    entries: [...transcript.entries],
    streaming,
    activity: [
      ...transcript.progress.map((line) => chalk.dim(line)),
      ...(next < 0 ? [] : todos.slice(Math.max(0, next - 2)).slice(0, mostTodos)).map((todo) =>
        excerpt(describeTodo(todo), 1, 200),
      ),
      ...(running && !open ? [`${chalk.yellow("Working")} ${chalk.dim(`${seconds} s · Esc stops it`)}`] : []),
      ...chat.queued.map((text) => chalk.dim(`Next: ${excerpt(text.replaceAll("\n", " "), 1, 200)}`)),
    ],
    question: open && {
      ...open,
      title: plain(open.title),
      detail: plain(open.detail ?? ""),
      options: open.options.map(plain),
      writing: open.writing && editor.text !== "",
    },
    draft: draftOf(editor),
    suggestions: plain(describeCommands(suggestions(parts).slice(0, mostSuggestions))),
    status: statusOf(assistant),
    ticking: running !== undefined && !open,
  };
}

function draftOf({ before, after }: Editor): string {
  const { lines, characters } = draftWindow;
  const head = before.slice(-characters).split("\n").slice(-lines).join("\n");
  const tail = after.slice(0, characters).split("\n").slice(0, lines).join("\n");
  const under = tail.startsWith("\n") ? "" : characterAt(tail);
  const more = (hidden: number) => (hidden > 0 ? chalk.dim(`[${hidden} more characters]`) : "");
  return [
    more(before.length - head.length),
    plain(head),
    chalk.inverse(plain(under) || " "),
    plain(tail.slice(under.length)),
    more(after.length - tail.length),
  ].join("");
}

function statusOf({ model, session, extensions: { gate }, membership }: Assistant): string {
  return [
    (modeColours[gate.access] ?? chalk.dim)(gate.access),
    chalk.dim(plain(model.id)),
    (session.contextShare > 0.8 ? chalk.yellow : chalk.dim)(`context ${Math.round(session.contextShare * 100)}%`),
    chalk.dim(`${compactNumber.format(session.spending.tokens)} tokens`),
    ...bridgeOf(membership.agent),
  ].join(chalk.dim(" · "));
}

function bridgeOf(agent: Agent | undefined): string[] {
  if (!agent) return [];
  const { self, connection } = agent;
  if (!connection.connected) return [chalk.yellow(plain(`bridge: ${connection.problem ?? "connecting"}`))];
  const unread = [`${self.unread} unread`, self.held ? `${self.held} held until your next prompt` : ""]
    .filter(Boolean)
    .join(", ");
  return [chalk.dim(plain(`bridge: ${self.name}`)), ...(self.unread > 0 ? [chalk.magenta(unread)] : [])];
}
