import * as z from "zod/mini";
import { attachArgument } from "./attachments.ts";
import { offset } from "./page.ts";
import { defineTool, described, type Tool } from "./tool.ts";

const text = z.optional(z.string());

export const task: Tool = defineTool({
  name: "task",
  description:
    "The task board; list shows its tasks. add wakes one idle agent, and its result wakes you. End a task that you hold with done or fail and a result, never with a message. retry reopens one with added details, or follows up a landed one. A reviewer ends with approve or reject.",
  input: {
    action: z.enum(["add", "list", "take", "done", "fail", "cancel", "edit", "retry", "approve", "reject"]),
    title: text,
    details: described(z.optional(z.string()), "All that its holder must know: it sees none of your conversation"),
    to: described(z.optional(z.string()), "Agent or role:NAME. Default: any builder"),
    after: described(z.optional(z.array(z.string())), "Ids of tasks that must be done first"),
    id: text,
    result: described(z.optional(z.string()), "What you did, why it failed, or your objections"),
    attach: attachArgument,
    offset,
  },
  run: async (input, context) => (await import("./task-actions.ts")).runTaskAction(input, context),
});
