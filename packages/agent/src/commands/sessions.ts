import { BridgeError } from "@bridge-harness/core";
import {
  describeSession,
  describeSessions,
  findSessions,
  readLabel,
  relabel,
  sessionCalled,
} from "../session/saved.ts";
import type { Command, CommandContext } from "./command.ts";

const mostOffered = 9;

export const sessionCommands: readonly Command[] = [
  {
    name: "clear",
    description: "Start a new session, as the same agent",
    async run(_, { assistant, signal }) {
      const { id, conversation } = assistant.session;
      await assistant.switchTo(undefined, signal);
      return `This is a new session.${conversation.state ? ` /resume ${id} returns to the last.` : ""}`;
    },
  },
  {
    name: "compact",
    hint: "[instructions]",
    description: "Replace the conversation with a summary",
    async run(focus, { assistant, signal }) {
      if (!assistant.session.conversation.state) return "There is nothing to compact yet.";
      await assistant.compact(focus, signal);
      return "The conversation is compacted.";
    },
  },
  {
    name: "sessions",
    hint: "[text or #tag]",
    description: "List or search this folder's sessions",
    run: async (text, { assistant }) => describeSessions(await findSessions(assistant.options, text)),
  },
  {
    name: "resume",
    hint: "[id or title]",
    description: "Return to a session",
    async run(name, context) {
      const { assistant, signal } = context;
      const { file, title } = name ? await sessionCalled(assistant.options, name) : await pick(context);
      await assistant.switchTo(file, signal);
      return `Resumed: ${title}`;
    },
  },
  {
    name: "rename",
    hint: "<title>",
    description: "Give this session a title",
    async run(text, { assistant: { session } }) {
      const title = text.replace(/\s+/g, " ");
      if (!title) throw new BridgeError("INVALID_INPUT", "/rename needs a title.");
      await session.conversation.save();
      await relabel(session.file, { title });
      return `This session is now "${title}".`;
    },
  },
  {
    name: "tag",
    hint: "<tag> [-tag]",
    description: "Add tags to this session, or remove them",
    async run(text, { assistant: { session } }) {
      const tags = new Set((await readLabel(session.file)).tags);
      for (const [, minus, tag = ""] of text.toLowerCase().matchAll(/(-?)#?([^\s,#]+)/g))
        tags[minus ? "delete" : "add"](tag);
      await session.conversation.save();
      await relabel(session.file, { tags: [...tags] });
      return `Tags: ${[...tags].map((tag) => `#${tag}`).join(" ") || "none"}`;
    },
  },
];

async function pick({ assistant, ask, signal }: CommandContext): Promise<{ file: string; title: string }> {
  const others = (await findSessions(assistant.options)).filter(({ id }) => id !== assistant.session.id);
  const options = others.slice(0, mostOffered).map(describeSession);
  const picked = options.length > 0 && others[await ask({ title: "Resume which session?", options }, signal)];
  if (!picked) throw new BridgeError("INVALID_INPUT", "this folder has no other session.");
  return picked;
}
