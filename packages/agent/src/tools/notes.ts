import * as z from "zod/mini";
import { remember } from "../config/kept.ts";
import type { Places } from "../config/places.ts";
import type { Emit, Todo } from "../events.ts";
import { type AgentTool, defineTool } from "./tool.ts";

const boxes = { pending: "[ ]", in_progress: "[>]", completed: "[x]" };

export function describeTodo({ status, content }: Todo): string {
  return `${boxes[status]} ${content}`;
}

export function todoTool(emit: Emit): AgentTool {
  return defineTool({
    name: "todo",
    ruleName: "TodoWrite",
    description: "Replace your to-do list, which the person sees. Keep one for work of three steps or more.",
    input: z.object({
      todos: z.array(z.object({ content: z.string(), status: z.enum(["pending", "in_progress", "completed"]) })),
    }),
    prepare: ({ todos }) => ({
      needs: [{ tool: "TodoWrite", effect: "none" }],
      async run() {
        emit({ type: "todos", items: todos });
        return `${todos.filter(({ status }) => status === "completed").length} of ${todos.length} done.`;
      },
    }),
  });
}

export function memoryTool(places: Places): AgentTool {
  return defineTool({
    name: "remember",
    ruleName: "remember",
    description: "Keep a short note for all later sessions in this project: a lasting fact or a wish of the person's.",
    input: z.object({ note: z.string().check(z.minLength(1), z.maxLength(2000)) }),
    prepare: ({ note }) => ({
      question: "Remember this for later sessions?",
      detail: note,
      needs: [{ tool: "remember", effect: "act" }],
      run: () => remember(places, note).then(() => "Remembered."),
    }),
  });
}
