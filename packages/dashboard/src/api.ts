import { type Bridge, BridgeError, messageOf } from "@bridge-harness/core";
import { startedTeams } from "@bridge-harness/teams/internal";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { streamSSE } from "hono/streaming";
import * as z from "zod/mini";
import { previewOf, serveAttachment } from "./attachments.ts";
import type { Boards } from "./boards.ts";
import { changeOf } from "./changes.ts";
import { Colleagues } from "./colleagues.ts";
import { answerDialog } from "./dialogs.ts";
import type { Feed } from "./feed.ts";
import type { Person } from "./person.ts";
import type { Calls } from "./protocol.ts";
import { release, wakeAgain } from "./remedies.ts";
import { noteLook, reportOf } from "./reports.ts";
import { stop } from "./spawned.ts";
import { costsOf, raiseBudget } from "./spending.ts";
import { stepsOf } from "./steps.ts";
import type { Teams } from "./teams.ts";

interface Parts {
  readonly bridge: Bridge;
  readonly feed: Feed;
  readonly person: Person;
  readonly boards: Boards;
  readonly teams: Teams;
  readonly env: NodeJS.ProcessEnv;
}

/** A page that is this far behind is cut off. It reconnects, and starts again from history. */
const mostUnsentCharacters = 32 * 1024 * 1024;

/** These change nothing that the feed shows. */
const readOnly: readonly (keyof Calls)[] = [
  "history",
  "boards",
  "change",
  "preview",
  "find-attachment",
  "opening",
  "report",
  "looked",
  "costs",
  "teams",
  "peek",
];

const text = z.string();
const maybe = z.optional(text);
const party = z.discriminatedUnion("type", [
  z.object({ type: z.literal("agent"), id: text, name: text }),
  z.object({ type: z.literal("room"), project: text, room: text }),
]);
const query = z.object({
  project: maybe,
  room: maybe,
  agents: z.array(text),
  thread: maybe,
  search: maybe,
  before: maybe,
  around: maybe,
});
const letter = z.object({
  to: party,
  text,
  replyTo: maybe,
  id: z.optional(text.check(z.regex(/^[a-z0-9]{12}$/))),
  again: z.optional(z.boolean()),
});
const task = z.object({ repository: text, id: text });
const judgement = z.extend(task, { commit: text.check(z.minLength(40)), approves: z.boolean(), words: text });
const boardQuery = z.object({ repository: maybe, search: maybe, most: z.int(), at: maybe });
const attachment = z.object({ name: text, sha256: text, bytes: z.int() });
const decision = z.object({ member: text, standing: z.enum(["allowed", "refused"]) });
const answer = z.object({ agent: text, need: text, allows: z.boolean(), choices: z.array(z.int()), reason: text });
const order = z.object({
  repository: text,
  key: text,
  title: text,
  details: maybe,
  to: maybe,
  after: z.optional(z.array(text)),
});

export function createApi({ bridge, feed, person, boards, teams, env }: Parts): Hono {
  const api = new Hono();
  const colleagues = new Colleagues(env);
  const tooLarge = (): never => {
    const cause = `the request is larger than a message may be, ${bridge.limits.messageBytes} bytes`;
    throw new BridgeError("MESSAGE_TOO_LARGE", `${cause} (limits.messageBytes). Send a file's path instead.`);
  };
  api.use(bodyLimit({ maxSize: bridge.limits.messageBytes + 4096, onError: tooLarge }));
  api.onError((error, context) => context.json({ error: messageOf(error) }, 400));

  function serve<Name extends keyof Calls>(
    name: Name,
    schema: z.ZodMiniType<Calls[Name]["input"]>,
    handle: (input: Calls[Name]["input"]) => Promise<Calls[Name]["output"]>,
  ): void {
    api.post(`/${name}`, async (context) => {
      const { data, error } = schema.safeParse(await context.req.json());
      if (error) throw new BridgeError("INVALID_INPUT", `the request is malformed:\n${z.prettifyError(error)}`);
      const output = await handle(data);
      if (!readOnly.includes(name)) feed.refresh();
      return context.body(JSON.stringify(output), 200, { "Content-Type": "application/json" });
    });
  }

  /** For a call whose outcome shows in the feed. */
  function carryOut<Name extends Exclude<keyof Calls, "history">>(
    name: Name,
    schema: z.ZodMiniType<Calls[Name]["input"]>,
    work: (input: Calls[Name]["input"]) => unknown,
  ): void {
    serve(name, schema, async (input) => {
      await work(input);
      return {};
    });
  }

  serve("history", query, (input) => feed.traffic.page(input));
  serve("boards", boardQuery, (input) => boards.find(input));
  serve("change", task, async ({ repository, id }) => changeOf(await boards.get(repository, id), env));
  serve("preview", attachment, async (file) => ({ text: await previewOf(bridge, file) }));
  serve("opening", z.object({}), async () => ({ hasTeam: startedTeams(env).length > 0 }));
  serve("report", z.object({ repository: text, since: z.optional(z.int()) }), (input) => reportOf(bridge, env, input));
  serve("costs", z.object({ repository: text, ids: z.array(text) }), async ({ repository, ids }) => ({
    repository,
    costs: await costsOf(bridge, env, await boards.some(repository, ids)),
  }));
  serve("teams", z.object({}), () => teams.list());
  serve("peek", z.object({ agent: text }), async ({ agent }) => ({ steps: await stepsOf(env, agent) }));
  serve("budget", z.object({ id: text, limit: text.check(z.minLength(1)) }), async ({ id, limit }) => ({
    caveat: await raiseBudget(person, id, limit),
  }));
  serve("send", letter, (input) => person.send(input));
  serve("add-task", order, async (input) => ({ caveat: await boards.add(input) }));

  carryOut("recheck", z.object({ ids: z.array(text) }), ({ ids }) => feed.traffic.recheck(ids));
  carryOut("looked", z.object({ repository: text, until: z.int() }), (input) => noteLook(env, input));
  carryOut("team", z.object({ key: text, up: z.boolean() }), ({ key, up }) => teams.turn(key, up));
  carryOut("stop", z.object({ name: text }), ({ name }) => stop(bridge, env, name));
  carryOut("interrupt", z.object({ agent: text }), ({ agent }) => bridge.interrupt(`id:${agent}`));
  carryOut("forget", z.object({ agent: text }), ({ agent }) => bridge.forget(`id:${agent}`));
  carryOut("dismiss", z.object({ needs: z.array(text) }), ({ needs }) =>
    Promise.all(needs.map((need) => person.dismiss(need))),
  );
  carryOut("wake-again", z.object({ need: text }), ({ need }) => wakeAgain(bridge, person, need));
  carryOut("decide", decision, ({ member, standing }) => colleagues.decide(member, standing));
  carryOut("find-attachment", attachment, (file) => bridge.attachments.path(file));
  carryOut("answer-dialog", answer, (input) => answerDialog(person, input));
  carryOut("judge", judgement, (input) => boards.judge(input));
  carryOut("cancel-task", task, ({ repository, id }) => boards.change(repository, (board) => board.cancel(id)));
  carryOut("retry-task", task, ({ repository, id }) => boards.change(repository, (board) => board.retry(id)));
  carryOut("wakes", z.object({ agent: maybe, paused: z.boolean() }), ({ agent, paused }) => {
    const address = agent === undefined ? undefined : `id:${agent}`;
    return paused ? bridge.pause(address) : bridge.resume(address);
  });
  carryOut("release", z.object({ project: text, holder: text, path: text }), (input) => release(bridge, input));

  api.get("/attachment", (context) => serveAttachment(bridge, context));

  api.get("/events", (context) =>
    streamSSE(context, async (stream) => {
      let unsent = 0;
      const ended = new Promise<void>((resolve) => stream.onAbort(resolve));
      const leave = feed.subscribe(async (data) => {
        unsent += data.length;
        if (unsent > mostUnsentCharacters) return stream.abort();
        await stream.write(`retry: 1000\ndata: ${data}\n\n`);
        unsent -= data.length;
      });
      await ended;
      leave();
    }),
  );

  return api;
}
