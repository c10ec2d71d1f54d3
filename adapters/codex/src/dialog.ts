import { type DialogAnswer, type DialogRequest, type Dialogs, refusalOf, toolRequest } from "@bridge-harness/kit";
import * as z from "zod/mini";
import type { Daemon } from "./daemon.ts";
import type { Thread } from "./thread.ts";

const text = z.nullish(z.string());
const OfThread = z.object({ threadId: z.string() });
const Resolved = z.object({ requestId: z.unknown() });
const Command = z.object({
  command: z.string(),
  cwd: z.string(),
  reason: text,
  networkApprovalContext: z.nullish(z.unknown()),
  additionalPermissions: z.nullish(z.unknown()),
});
const FileChange = z.object({ itemId: z.string(), reason: text, grantRoot: z.optional(z.null()) });
const Changes = z.object({
  id: z.string(),
  changes: z.array(
    z.object({ path: z.string(), diff: z.string(), kind: z.object({ type: z.string(), move_path: text }) }),
  ),
});
const LastTurn = z.object({ data: z.array(z.object({ items: z.array(z.unknown()) })) });
const Questions = z.object({
  questions: z.array(
    z.object({
      id: z.string(),
      question: z.string(),
      options: z.array(z.object({ label: z.string() })).check(z.minLength(1)),
    }),
  ),
});

const otherKind = "Of Codex's dialogs, only those for a command, an edit or a choice are answered from outside.";

/** A request, and the result that gives Codex an answer to it. */
interface Asked {
  readonly request: DialogRequest;
  resultOf(answer: DialogAnswer): object;
}

/**
 * Codex replays a thread's open requests to a client that subscribes, and takes the first answer. A subscriber keeps
 * a closed thread loaded, so this one has a connection of its own, which lasts only while the thread waits.
 */
export class ThreadDialogs {
  readonly #dialogs: Dialogs;
  readonly #thread: Thread;
  #subscriber: Promise<Daemon | undefined> | undefined;

  constructor(dialogs: Dialogs, thread: Thread) {
    this.#dialogs = dialogs;
    this.#thread = thread;
  }

  follow(isWaiting: boolean): void {
    if (isWaiting) {
      // Without a subscriber, the need still says that a dialog is open.
      this.#subscriber ??= this.#subscribe().catch(() => undefined);
    } else if (this.#subscriber) {
      void this.#subscriber.then((daemon) => daemon?.close());
      this.#subscriber = undefined;
    }
  }

  async #subscribe(): Promise<Daemon> {
    const daemon = await this.#thread.daemon.another();
    const open = new Set<string>();
    const close = (key: string): void => void (open.delete(key) && this.#dialogs.close(key));
    const mark = crypto.randomUUID();
    daemon.onClose = () => [...open].forEach(close);
    daemon.onNotification = (method, params) => {
      if (method === "serverRequest/resolved") close(mark + Resolved.safeParse(params).data?.requestId);
    };
    daemon.onRequest = async (id, method, params) => {
      if (OfThread.safeParse(params).data?.threadId !== this.#thread.id) return;
      const key = mark + id;
      open.add(key);
      const asked = await this.#read(daemon, method, params).catch(() => undefined);
      if (!open.has(key)) return;
      if (!asked) return this.#dialogs.open(key, { request: toolRequest(method, params), unanswerable: otherKind });
      const answer = async (given: DialogAnswer): Promise<boolean> => {
        // A refusal has no place for a reason. Sent just before it, this arrives in the same model request.
        if (given.decision === "deny") await this.#thread.steer(refusalOf(given));
        if (open.has(key)) daemon.respond(id, asked.resultOf(given));
        return open.has(key);
      };
      this.#dialogs.open(key, { request: asked.request, answer });
    };
    await daemon
      .call("thread/resume", { threadId: this.#thread.id, excludeTurns: true }, z.unknown())
      .catch(() => daemon.close());
    return daemon;
  }

  /** Rejects, or gives nothing, for a request that is not understood in full. */
  async #read(daemon: Daemon, method: string, params: unknown): Promise<Asked | undefined> {
    const resultOf = ({ decision }: DialogAnswer): object => ({
      decision: decision === "allow" ? "accept" : "decline",
    });
    if (method === "item/commandExecution/requestApproval") {
      const { command, cwd, reason, networkApprovalContext, additionalPermissions } = Command.parse(params);
      const more = [networkApprovalContext, additionalPermissions]
        .filter(Boolean)
        .map((each) => `It asks for ${JSON.stringify(each)}`);
      const note = [...(reason ? [reason] : []), ...more].join("\n") || undefined;
      return { request: { kind: "command", command, folder: cwd, note }, resultOf };
    }
    if (method === "item/fileChange/requestApproval") {
      const { itemId, reason } = FileChange.parse(params);
      const query = { threadId: this.#thread.id, sortDirection: "desc", limit: 1, itemsView: "full" };
      const items = (await daemon.call("thread/turns/list", query, LastTurn)).data[0]?.items ?? [];
      const { changes } = Changes.parse(items.find((item) => Changes.safeParse(item).data?.id === itemId));
      const diffs = changes.map(
        ({ path, kind, diff }) => `${kind.type} ${path}${kind.move_path ? ` → ${kind.move_path}` : ""}\n${diff}`,
      );
      const file = changes.map(({ path }) => path).join(", ");
      return { request: { kind: "edit", file, diff: diffs.join("\n"), note: reason ?? undefined }, resultOf };
    }
    return method === "item/tool/requestUserInput" ? choiceOf(params) : undefined;
  }
}

function choiceOf(params: unknown): Asked {
  const { questions } = Questions.parse(params);
  return {
    request: {
      kind: "questions",
      questions: questions.map(({ question, options }) => ({ question, choices: options.map(({ label }) => label) })),
    },
    resultOf(answer) {
      const chosen = answer.decision === "allow" ? (answer.choices ?? []) : [];
      return {
        answers: Object.fromEntries(chosen.map((choice, index) => [questions[index]?.id, { answers: [choice] }])),
      };
    },
  };
}
