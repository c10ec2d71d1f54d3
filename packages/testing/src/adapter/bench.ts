import type { Agent, RosterEntry } from "@bridge-harness/core";
import type { Outcome } from "../child.ts";
import {
  callBridge,
  prepareHost,
  type RunningHost,
  type StartOptions,
  startHost,
  type TestHost,
} from "../hosts/host.ts";
import { type HeldReply, hold, type ModelReply, type ModelRequest, type ModelScript } from "../model/script.ts";
import { type ScriptedModel, startModel } from "../model/server.ts";
import { createSandbox, type Sandbox } from "../sandbox.ts";
import { until } from "../until.ts";

const firstPrompt = "Wait for your peers.";

type Gap =
  | "closingWords"
  | "failures"
  | "escape"
  | "dialogs"
  | "answers"
  | "questions"
  | "interrupt"
  | "stopCommand"
  | "shell"
  | "limitEnd"
  | "compaction"
  | "clearing"
  | "sideRequests"
  | "stoppedRequests";

export interface AdapterUnderTest {
  host: TestHost;
  /** Runs the adapter's setup command in the sandbox, where the host is already installed. It must exit with 0. */
  setup(box: Sandbox): Promise<Outcome>;
  /** `connect` from `@bridge-harness/kit`. */
  connect(options: { env: Record<string, string>; cwd: string; name: string; patienceMs?: number }): Promise<Agent>;
  /** The `Adapter`. If it declares its `gaps`, the suite also shows how requests end on its host. */
  adapter?: { readonly gaps?: Partial<Record<Gap, string>> };
  /** The command line that runs `bridge-harness`, for the host's shell. Needed with `gaps`. */
  cli?: readonly string[];
  /** Applied to every launch. */
  start?: StartOptions | ((box: Sandbox) => StartOptions);
  /** For a route that wakes the model without the mail: text in its notice, which the model answers with `read`. */
  doorbell?: string;
  /** Set if the host gives its model an image that a tool returns. */
  showsImages?: boolean;
  /** Set if the host does not pass its terminal's environment on, so that `BRIDGE_AGENT_ID` cannot pin an id. */
  ignoresEnvironment?: boolean;
}

/** A running host that has joined the bridge. */
export interface HostedAgent extends RunningHost {
  readonly id: string;
  entry(): Promise<RosterEntry>;
  /** Resolves once its roster entry satisfies `condition`. */
  becomes(condition: (entry: RosterEntry) => boolean): Promise<RosterEntry>;
  /** Resolves once it is idle and wakeable, with no unread mail. */
  settled(): Promise<void>;
}

/**
 * A host that is set up, a peer named `tester`, and a model that answers `ping-X` by sending `pong-X` to that peer.
 * The model ends every other turn with the text "Done.".
 */
export interface Bench {
  readonly box: Sandbox;
  readonly model: ScriptedModel;
  readonly peer: Agent;
  launch(options?: StartOptions): Promise<HostedAgent>;
  /** The requests that offered tools, which leaves out those for titles, summaries and a first prompt that a host needs. */
  turns(): ModelRequest[];
  /** Answers the next turn whose fresh text holds `cue` with `reply`, once. */
  on(cue: string, reply: (request: ModelRequest) => ModelReply | Promise<ModelReply>): Promise<ModelRequest>;
  /** Wakes the agent, and keeps its model thinking until `reply` is released. */
  occupy(agent: HostedAgent): Promise<{ request: ModelRequest; reply: HeldReply }>;
  /** Waits for the agent's `pong-WORD` and for the end of its turn. */
  answered(agent: HostedAgent, word: string): Promise<void>;
  /** Sends `ping-WORD`, and waits as `answered` does. */
  ping(agent: HostedAgent, word: string): Promise<void>;
  close(): Promise<void>;
}

export async function openBench(subject: AdapterUnderTest): Promise<Bench> {
  const box = await createSandbox();
  try {
    return await furnish(box, subject);
  } catch (error) {
    await box.close();
    throw error;
  }
}

async function furnish(box: Sandbox, subject: AdapterUnderTest): Promise<Bench> {
  const cues = new Map<string, (request: ModelRequest) => ModelReply | Promise<ModelReply>>();
  const script: ModelScript = (request) => {
    if (request.tools.length === 0) return "A side request";
    const [cue, reply] = [...cues].find(([text]) => request.fresh.includes(text)) ?? [];
    if (cue !== undefined && reply) {
      cues.delete(cue);
      return reply(request);
    }
    const word = /ping-(\w+)/.exec(request.fresh)?.[1];
    if (word) return callBridge(request, "send", { to: "tester", message: `pong-${word}`, expect_reply: false });
    return subject.doorbell && request.fresh.includes(subject.doorbell) ? callBridge(request, "read") : "Done.";
  };
  const model = await startModel(async (request) => withFigures(await script(request), request));
  box.defer(() => model.close());

  await prepareHost(box, subject.host, model);
  const setup = await subject.setup(box);
  if (setup.code !== 0) throw new Error(`Setup exited with ${setup.code}:\n${setup.stdout}\n${setup.stderr}`);
  const peer = await subject.connect({ env: box.env, cwd: box.cwd, name: "tester" });
  box.defer(() => peer.close());

  const online = async () => (await peer.agents()).filter(({ status }) => status !== "offline").map(({ id }) => id);
  const turns = () => model.requests.filter(({ tools, fresh }) => tools.length > 0 && !fresh.includes(firstPrompt));
  const heard = new Set<string>();

  const bench: Bench = {
    box,
    model,
    peer,
    turns,
    close: () => box.close(),
    async launch(options) {
      const before = await online();
      const usual = typeof subject.start === "function" ? subject.start(box) : subject.start;
      const host = await startHost(box, subject.host, {
        ...usual,
        ...options,
        env: { ...usual?.env, ...options?.env },
      });
      const id = await until(
        async () => `${subject.host.command} to join. Its screen:\n${await host.screen()}`,
        async () => (await online()).find((candidate) => !before.includes(candidate)),
      );
      const agent = hosted(host, id, peer);
      if (subject.host.needsFirstPrompt && !options?.resume) {
        await agent.becomes(({ wakeable, reason }) => !wakeable && reason?.includes("first prompt") === true);
        await agent.submit(firstPrompt);
        await agent.becomes(({ status, wakeable }) => status === "idle" && wakeable);
      }
      return agent;
    },
    on(cue, reply) {
      let cued: ModelRequest | undefined;
      cues.set(cue, (request) => {
        cued = request;
        return reply(request);
      });
      return until(`a turn with "${cue}"`, () => cued);
    },
    async occupy(agent) {
      const reply = hold();
      const cue = `Think about problem ${model.requests.length}.`;
      const [request] = await Promise.all([bench.on(cue, () => reply), peer.send(`id:${agent.id}`, cue)]);
      await agent.becomes(
        ({ status, unread }) => status === "busy" && (unread === 0 || subject.host.dropsFailedPrompts === true),
      );
      return { request, reply };
    },
    async answered(agent, word) {
      await until(
        async () => `pong-${word} from ${JSON.stringify(await agent.entry())}. Its screen:\n${await agent.screen()}`,
        async () => {
          for (const { from, content } of await peer.read({ waitMs: 1000 })) heard.add(`${from.id} ${content}`);
          return heard.delete(`${agent.id} pong-${word}`);
        },
      );
      await until("the tool's result to reach the model", () => {
        const asked = turns().findLastIndex(({ fresh }) => fresh.includes(`ping-${word}`));
        return asked < turns().length - 1;
      });
      await agent.settled();
    },
    async ping(agent, word) {
      await peer.send(`id:${agent.id}`, `ping-${word}.`);
      await bench.answered(agent, word);
    },
  };
  return bench;
}

/** Some of the input is cached and some of the output is thinking, which hosts report in different ways. */
function withFigures(reply: ModelReply, { api, messages }: ModelRequest): ModelReply {
  const answer = typeof reply === "string" ? { text: reply } : reply;
  const cacheWrite = api === "anthropic" ? 20 : 0;
  const usage = { input: 100 + messages.length, cached: 60, cacheWrite, output: 10, thinking: 3 };
  return "status" in answer ? answer : { usage, ...answer };
}

function hosted(host: RunningHost, id: string, peer: Agent): HostedAgent {
  const agent: HostedAgent = {
    ...host,
    id,
    entry: () => until(`${id} to be on the roster`, async () => (await peer.agents()).find((entry) => entry.id === id)),
    becomes: (condition) =>
      until(
        async () => `${condition} to hold for ${JSON.stringify(await agent.entry())}. Screen:\n${await host.screen()}`,
        async () => [await agent.entry()].find(condition),
      ),
    async settled() {
      await agent.becomes(({ status, wakeable, unread }) => status === "idle" && wakeable && unread === 0);
    },
  };
  return agent;
}
