import type { Conversation } from "@bridge-harness/workers";
import type { AgentEvent, Todo } from "../events.ts";
import { Journal } from "../workspace/journal.ts";
import { idOf } from "./saved.ts";
import { Spending } from "./spending.ts";

/** An open conversation, and what has happened in it since it was opened. */
export class Session {
  readonly id: string;
  readonly file: string;
  readonly conversation: Conversation;
  readonly journal: Journal = new Journal();
  readonly spending: Spending = new Spending();
  /** For the model, with the next prompt. */
  readonly notes: string[] = [];
  todos: readonly Todo[] = [];
  contextShare = 0;

  constructor(file: string, conversation: Conversation) {
    this.id = idOf(file);
    this.file = file;
    this.conversation = conversation;
  }

  record(event: AgentEvent): void {
    if (event.type === "usage") this.spending.add(event);
    if (event.type === "context") this.contextShare = event.share;
    if (event.type === "todos") this.todos = event.items;
  }
}
