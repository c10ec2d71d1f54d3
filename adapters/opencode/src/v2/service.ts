import { resolve } from "node:path";
import { messageOf, reservationWarning, tools } from "@bridge-harness/kit";
import { isCounted } from "@bridge-harness/kit/transcript";
import { Calls } from "../dialog.ts";
import { runTool, spawnPermission } from "../run-tool.ts";
import { dialogOf } from "./dialog.ts";
import type { HostEvent, ServerContext, ToolEnd } from "./host.ts";
import { link, View } from "./link.ts";
import { Seats } from "./seats.ts";
import { Transcript } from "./transcript.ts";
import { Turns } from "./turns.ts";

/** Runs in OpenCode 2's background service, once for each folder. Resolves with what undoes it. */
export async function setUpService(context: ServerContext, node: string): Promise<() => Promise<void>> {
  const { session: sessions, location, tool, permission } = context;
  const turns = new Turns(rootOf);
  const seats = new Seats({ sessions, location, turns, node });
  const transcript = new Transcript();
  const calls = new Calls();
  const stopped = new AbortController();

  async function rootOf(sessionID: string): Promise<string> {
    const { parentID } = await sessions.get({ sessionID });
    return parentID ? rootOf(parentID) : sessionID;
  }

  async function hear(event: HostEvent): Promise<void> {
    const news = await turns.hear(event);
    if (!news) return;
    const dialog = dialogOf(event, context, calls);
    if (dialog && news.dialog) seats.showing(news.session)?.agent?.dialogs.open(news.dialog, dialog);
    await seats.tell(news);
  }

  async function listen(): Promise<void> {
    for await (const event of context.event.subscribe({ signal: stopped.signal })) {
      await record(event).catch(report);
      await hear(event).catch(report);
    }
  }

  async function record(event: unknown): Promise<void> {
    const heard = transcript.hear(event);
    if (!heard) return;
    const root = await rootOf(heard.session);
    seats.recorderOf(root)?.record(root === heard.session ? heard.facts : heard.facts.filter(isCounted));
  }

  async function warnOfReservation(call: ToolEnd): Promise<void> {
    const [agent, path] = [seats.find(call.sessionID), call.input?.path];
    if (!agent || !["edit", "write"].includes(call.tool) || typeof path !== "string") return;
    const text = await reservationWarning(agent, resolve(location.directory, path));
    if (!text) return;
    const { content = [] } = call.result ?? {};
    const parts = typeof content === "string" ? [{ type: "text", text: content }] : content;
    call.result = { ...call.result, content: [...parts, { type: "text", text }] };
  }

  listen().catch((error) => stopped.signal.aborted || report(error));
  await tool.transform((editor) => {
    for (const { name, description, inputSchema } of tools) {
      editor.add({
        name: `bridge_${name}`,
        description,
        input: inputSchema,
        // Otherwise the model reaches it only through a script of its own.
        options: { codemode: false },
        async execute(input, { sessionID, agent, signal }) {
          const ask = (question: string) =>
            permission.assert({ sessionID, agent, action: spawnPermission, resources: [question] });
          const { text, file } = await runTool(name, input, { ...seats.join(sessionID), signal }, ask);
          return {
            content: [{ type: "text", text }, ...(file ? [{ type: "file", uri: file.url, mime: file.mime }] : [])],
          };
        },
      });
    }
  });
  // What no rule names is allowed.
  await permission.hook("evaluate", (verdict) => {
    if (verdict.action === spawnPermission && verdict.effect === "allow") verdict.effect = "ask";
  });
  await tool.hook("execute.before", ({ sessionID, id, input }) => {
    calls.began(id, input);
    turns.countTool(sessionID, 1);
  });
  await tool.hook("execute.after", async (call) => {
    const isLast = turns.countTool(call.sessionID, -1) === 0;
    if (!call.result) return;
    await warnOfReservation(call);
    // A model request follows a step's last tool. Mail that was added sooner would stay in the inbox after Esc.
    if (isLast) await seats.showing(call.sessionID)?.addMail();
  });
  await sessions.hook("prompt", async ({ sessionID }) => {
    const seat = (await rootOf(sessionID)) === sessionID ? await seats.prompting(sessionID) : undefined;
    await seat?.addMail({ all: true });
    seat?.waker?.prompted();
  });
  await context.rpc.register(link, { view: (view, { signal }) => seats.view(View.parse(view), signal) });

  return async () => {
    stopped.abort();
    await seats.close();
  };
}

function report(error: unknown): void {
  console.error(`bridge-harness: ${messageOf(error)}`);
}
