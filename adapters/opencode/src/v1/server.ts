import { resolve } from "node:path";
import { messageOf, reservationWarning } from "@bridge-harness/kit";
import { isCounted } from "@bridge-harness/kit/transcript";
import pLimit from "p-limit";
import { Calls } from "../dialog.ts";
import { type Note, openChannel } from "./channel.ts";
import { dialogOf } from "./dialog.ts";
import type { Choice, Client, Hooks, ServerInput } from "./host.ts";
import { Sessions } from "./sessions.ts";
import { toolHooks } from "./tools.ts";
import { Transcript } from "./transcript.ts";
import { Waking } from "./wake.ts";

/** With a setup for the user and another for the project, OpenCode loads two copies. The first serves the folder. */
const shared: typeof globalThis & { bridgeHarnessFolders?: Set<string> } = globalThis;

export async function startServer({ client, directory }: ServerInput, node: string): Promise<Hooks> {
  shared.bridgeHarnessFolders ??= new Set();
  const served = shared.bridgeHarnessFolders;
  if (served.has(directory)) return {};
  served.add(directory);
  const hooks = serve(client, directory, node);
  return {
    ...hooks,
    async dispose() {
      served.delete(directory);
      await hooks.dispose?.();
    },
  };
}

function choiceFrom({ agent, model }: { agent?: string; model?: string }): Choice {
  const [, providerID, modelID] = /^([^/]+)\/(.+)$/.exec(model ?? "") ?? [];
  return { agent, model: providerID && modelID ? { providerID, modelID } : undefined };
}

function serve(client: Client, directory: string, node: string): Hooks {
  const sessions = new Sessions({ cwd: directory, node });
  /** Sessions that were created in this run and have not been shown yet. Showing one continues the agent. */
  const created = new Set<string>();
  /** What the command line chose. It stays unset if there is no interface. */
  let startedWith: Choice | undefined;
  const transcript = new Transcript();
  const calls = new Calls();
  const inOrder = pLimit(1);
  /** The latest move between sessions. */
  let moving = Promise.resolve();

  const waking = new Waking(client, async () => {
    const { id } = (await client.session.create({ body: {}, throwOnError: true })).data;
    created.add(id);
    await moveTo(id);
    channel.post({ type: "show", session: id });
    return { session: id, choice: startedWith ?? {} };
  });

  /** Looking at a subagent's session is still being in its parent's. */
  async function rootOf(id: string): Promise<string> {
    const { parentID } = (await client.session.get({ path: { id }, throwOnError: true })).data;
    return parentID ? rootOf(parentID) : id;
  }

  function moveTo(shown: string | undefined): Promise<void> {
    moving = inOrder(async () => {
      const session = shown && (await rootOf(shown));
      waking.follow(await sessions.enter(session, session !== undefined && created.delete(session)), session);
      sessions.recorderOf(session)?.record([]);
    }).catch((error) => channel.post({ type: "warn", message: messageOf(error) }));
    return moving;
  }

  function record(event: unknown): void {
    const heard = transcript.hear(event);
    if (!heard) return;
    const { session, facts } = heard;
    inOrder(async () => {
      const own = sessions.recorderOf(session);
      if (own) own.record(facts);
      else if (facts.some(isCounted)) sessions.recorderOf(await rootOf(session))?.record(facts.filter(isCounted));
    }).catch((error) => channel.post({ type: "warn", message: messageOf(error) }));
  }

  const channel = openChannel((note: Note) => {
    if (note.type !== "view" || note.directory !== directory) return;
    startedWith = choiceFrom(note);
    void moveTo(note.session);
  });
  channel.post({ type: "hello" });

  return {
    ...toolHooks((session) => sessions.agentFor(session)),
    async event({ event }) {
      waking.hear(event, dialogOf(event, client, calls, directory));
      record(event);
      if (event.type === "session.created" && !event.properties.info.parentID) {
        created.add(event.properties.info.id);
        // A first prompt on the home screen starts its turn before the screen changes.
        if (startedWith && !waking.session) await moveTo(event.properties.info.id);
      }
      if (event.type === "session.status" && event.properties.status.type === "idle") {
        await sessions.dismiss(event.properties.sessionID);
      }
    },
    async "chat.message"({ sessionID }, { parts }) {
      await moving;
      await waking.entered(sessionID, parts.map(({ text }) => text).join("\n"));
    },
    "tool.execute.before": async ({ callID }, { args }) => calls.began(callID, args),
    async "tool.execute.after"({ sessionID, tool, args }, result) {
      const agent = sessions.find(sessionID);
      if (agent && result && (tool === "edit" || tool === "write") && typeof args?.filePath === "string") {
        const warning = await reservationWarning(agent, resolve(directory, args.filePath));
        if (warning) result.output = `${result.output}\n\n${warning}`;
      }
      await waking.afterTool(sessionID);
    },
    async dispose() {
      await moving;
      channel.close();
      await sessions.close();
    },
  };
}
