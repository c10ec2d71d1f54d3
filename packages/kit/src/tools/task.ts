import * as z from "zod/mini";
import { attachArgument } from "./attachments.ts";
import { offset } from "./page.ts";
import { defineTool, described, type Tool } from "./tool.ts";

const text = z.optional(z.string());

export const task: Tool = defineTool({
  name: "task",
  description:
    "Job board. add wakes one idle agent, and you get its result. after: task ids. End yours with done or fail. retry reopens a task with added details, or follows up a landed one.",
  input: {
    action: z.enum(["add", "list", "take", "done", "fail", "cancel", "edit", "retry", "approve", "reject"]),
    title: text,
    details: text,
    to: described(z.optional(z.string()), "Agent or role:NAME"),
    after: z.optional(z.array(z.string())),
    id: text,
    result: text,
    attach: attachArgument,
    offset,
  },
  run: async (input, context) => (await import("./task-actions.ts")).runTaskAction(input, context),
});
