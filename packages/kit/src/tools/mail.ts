import {
  type Agent,
  addressOf,
  fitting,
  frameHistory,
  type HistoryQuery,
  noRouteReason,
} from "@bridge-harness/core/internal";
import { hasCode, printable, quote } from "@bridge-harness/system";
import * as z from "zod/mini";
import { describeMissing, describeSent, describeUnanswered } from "../wording.ts";
import { describeLeftOut } from "../worktrees.ts";
import { refuseIgnored } from "./arguments.ts";
import { attachArgument, attachmentNamed, filesToAttach, showAttachment } from "./attachments.ts";
import { defineTool, described, type Tool, waitMs } from "./tool.ts";

const optionalText = (description: string): z.ZodMiniOptional<z.ZodMiniString> =>
  described(z.optional(z.string()), description);

export const send: Tool = defineTool({
  name: "send",
  description:
    "Message another agent or a room. An idle recipient wakes by itself, and its answer, or why there is none, wakes you: do not poll, unless you cannot be woken.",
  input: {
    to: described(
      z.string(),
      "A name, user, role:NAME, branch:NAME, room:NAME, * (your project) or repo:* (all worktrees)",
    ),
    message: z.string(),
    reply_to: optionalText('The id of the message this answers. That ends its request, so leave it out of "on it"'),
    wake: described(
      z.optional(z.union([z.boolean(), z.array(z.string())])),
      "false: leave it for their next turn. In a room: whom to wake",
    ),
    expect_reply: described(z.optional(z.boolean()), "false: no answer is needed"),
    data: described(z.optional(z.unknown()), "JSON for programs"),
    attach: described(z.clone(attachArgument), "Project files; git:diff for uncommitted work"),
  },
  async run({ to, message, reply_to, wake, expect_reply, data, attach }, context) {
    const { agent } = context;
    const sent = await agent.send(to, message, {
      replyTo: reply_to || undefined,
      wake,
      expectReply: expect_reply ?? "auto",
      // A wrapped program is told that whatever it sends next is its reply.
      byModel: agent.self.host !== "wrap",
      data,
      attach: await filesToAttach(attach, context),
    });
    const isUnheard = sent.message.expectsReply && agent.self.reason === noRouteReason;
    const advice = isUnheard ? " You cannot be woken: call read with wait to get the answer." : "";
    return `${describeSent(sent)}${await describeLeftOut(agent, sent)}${advice}`;
  },
});

export const ask: Tool = defineTool({
  name: "ask",
  description: "Ask one agent or a list, and wait. Late answers arrive as mail.",
  input: {
    to: z.union([z.string(), z.array(z.string())]),
    message: z.string(),
    reply_to: optionalText("The request it is about"),
    wait: described(z.optional(z.number()), "Seconds"),
    attach: attachArgument,
  },
  async run({ to, message, reply_to, wait = 600, attach }, context) {
    const options = {
      replyTo: reply_to || undefined,
      attach: await filesToAttach(attach, context),
      timeoutMs: waitMs(wait, context),
      signal: context.signal,
    };
    if (typeof to === "string") {
      const asked = await context.agent.takeAnswer(to, message, options);
      return asked.batch ? { text: asked.batch.text, batch: asked.batch } : describeUnanswered(asked);
    }
    const { asked, batch } = await context.agent.takeAnswers(to, message, options);
    // Why a turn failed is a peer's text, and is in the frame.
    const missing = asked.filter((each) => !each.message || !["answered", "failed"].includes(each.outcome));
    return { text: [...(batch ? [batch.text] : []), ...missing.map(describeMissing)].join("\n"), batch };
  },
});

export const read: Tool = defineTool({
  name: "read",
  readOnly: true,
  description: "Get unread mail; with wait and from, one agent's. Other arguments look at history.",
  input: {
    wait: described(z.optional(z.number()), "Seconds"),
    room: optionalText("A room's recent messages"),
    thread: optionalText("Any message id in it"),
    from: z.optional(z.string()),
    search: z.optional(z.string()),
    before: optionalText("Page further back"),
    id: optionalText("One message, from offset on"),
    attachment: optionalText("With id: its name"),
    offset: z.optional(z.number()),
    sent: described(z.optional(z.boolean()), "What became of your messages"),
  },
  async run({ wait = 0, room, thread, from, search, before, id, attachment, offset = 0, sent }, context) {
    const { agent, signal } = context;
    if (id) {
      refuseIgnored({ wait, room, thread, from, search, before, sent }, "with id");
      const start = Math.max(0, Math.floor(offset));
      if (!attachment) return readOne(agent, id, start);
      const message = await agent.message(id).catch(async (error: unknown) => {
        const task =
          hasCode(error, "UNKNOWN_MESSAGE") && (await (await import("./task-actions.ts")).findTask(agent, id));
        return task || Promise.reject(error);
      });
      return showAttachment(agent, message, attachmentNamed(message, attachment), {
        offset: start,
        remote: context.remote,
      });
    }
    refuseIgnored({ attachment, offset }, "without id");
    if (sent) {
      refuseIgnored({ wait, room, thread, from, search, before }, "with sent");
      return readSent(agent);
    }
    if (room || thread || search?.trim() || (from && !wait)) {
      refuseIgnored({ wait }, "with room, thread or search");
      const given = Object.entries({ room, thread, from, search, before }).filter(([, value]) => value);
      return readHistory(agent, Object.fromEntries(given));
    }
    refuseIgnored({ before }, from ? "with wait" : "without room, thread, from or search");
    const batch = await agent.take({ waitMs: waitMs(wait, context), from: from || undefined, signal });
    if (batch) return { text: batch.text, batch };
    if (from) return `Nothing new from ${quote(from)}. Without wait, you get its earlier mail.`;
    const { unread } = agent.self;
    return unread > 0 ? `No mail to read now; ${unread} on the way into this conversation.` : "No new messages.";
  },
});

async function readOne(agent: Agent, id: string, offset: number): Promise<string> {
  const message = await agent.message(id);
  const [delivery] = await agent.deliveries([message]);
  return `${frameHistory([message], agent.limits.handOverCharacters, offset, agent.self)}\nState: ${delivery?.state}.`;
}

async function readSent(agent: Agent): Promise<string> {
  await agent.ready();
  const { messages } = await agent.history({ from: `id:${agent.self.id}`, limit: 20 });
  const deliveries = await agent.deliveries(messages);
  const lines = messages.map(({ id, to, content }, index) => {
    const { state, deliveredTo = [], failure } = deliveries[index] ?? {};
    const reach = to.type === "room" ? ` (${deliveredTo.length} of ${to.recipients} have it)` : "";
    const cause = state === "answered" ? undefined : failure?.replace(/ That ends your request .*/s, "");
    const ending = cause ? ` No answer: ${printable(JSON.stringify(cause))}` : "";
    return `${id} to ${addressOf(to)}: ${state}${reach}. ${quote(content)}${ending}`;
  });
  return lines.join("\n") || "You have sent nothing.";
}

/** The newest messages that fit in one result. */
async function readHistory(agent: Agent, query: HistoryQuery): Promise<string> {
  await agent.ready();
  const characters = agent.limits.handOverCharacters;
  const { self } = agent;
  // A search must not turn up what others said to each other, or anything of another repository.
  const scoped = { ...query, project: query.room && self.project, concerning: query.thread ? undefined : self };
  let page = await agent.history(scoped);
  const limit = fitting(page.messages.toReversed(), characters).length;
  if (limit < page.messages.length) page = await agent.history({ ...scoped, limit });
  const none = page.next
    ? `No messages among ${page.scanned} entries of history.`
    : "No messages match, read or unread.";
  const shown = limit > 0 ? frameHistory(page.messages, characters, 0, self) : none;
  return page.next ? `${shown}\n[For earlier ones, add before: ${JSON.stringify(page.next)}.]` : shown;
}
