import type { ClientContext } from "@agentclientprotocol/sdk";
import { BridgeError, quote, within } from "@bridge-harness/system";
import * as z from "zod/mini";
import { checkLevel, type Turn, type TurnResult } from "../backend.ts";
import { turnFailed, withScratchFolder } from "../program.ts";
import { lendTools, type ToolServer } from "../tools/lend.ts";
import { type AcpAgent, titleOf } from "./agent.ts";
import { Answer } from "./answer.ts";
import { connectTo } from "./connection.ts";
import { explained, SlowStart } from "./errors.ts";
import { type Launch, launchOf } from "./launch.ts";
import { briefingOf, type Memory, memoryOf, promptOf } from "./memory.ts";
import { answerPermission, breaksLevel } from "./permission.ts";
import { openSession, type Session } from "./session.ts";
import { totalOf, usageIn } from "./usage.ts";

/** How long a cancelled agent has to end its commands, which may be in process groups of their own. */
const cancelMs = 3000;
const ending = z.object({ stopReason: z.string(), usage: z.optional(z.unknown()) });
const answered = z.enum(["end_turn", "max_tokens", "max_turn_requests", "refusal"]);

export async function runAcpTurn(agent: AcpAgent, given: Turn): Promise<TurnResult> {
  checkLevel({ name: titleOf(agent), onlyFull: !agent.confined }, given.permissions);
  given.signal.throwIfAborted();
  return withScratchFolder((scratch) =>
    lendTools(
      given,
      () => [],
      async (turn, server) => new AcpTurn(agent, turn, await launchOf(agent, turn, scratch, server), server).run(),
    ),
  );
}

/** One run of the agent's program: it opens the session, answers one prompt and ends. */
class AcpTurn {
  readonly #agent: AcpAgent;
  readonly #turn: Turn;
  readonly #launch: Launch;
  readonly #server: ToolServer | undefined;
  readonly #before: Memory | undefined;
  readonly #breach = new AbortController();
  /** Absent while the agent replays a conversation. */
  #answer: Answer | undefined;
  #cancel: (() => Promise<unknown>) | undefined;

  constructor(agent: AcpAgent, turn: Turn, launch: Launch, server: ToolServer | undefined) {
    this.#agent = agent;
    this.#turn = { ...turn, signal: AbortSignal.any([turn.signal, this.#breach.signal]) };
    this.#launch = launch;
    this.#server = server;
    this.#before = memoryOf(turn, launch.cwd);
  }

  async run(): Promise<TurnResult> {
    const { signal } = this.#turn;
    signal.throwIfAborted();
    const connection = connectTo(this.#launch, {
      update: (params) => this.#answer?.hear(params),
      permission: (request) => answerPermission(request, this.#turn, this.#server),
    });
    const aborted = new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
    const work = this.#open(connection.agent).then((session) => this.#prompt(connection.agent, session));
    const [outcome] = await Promise.allSettled([Promise.race([work, aborted])]);
    if (signal.aborted && this.#cancel) await within(cancelMs, Promise.allSettled([this.#cancel(), work]));
    const exit = await connection.close();
    signal.throwIfAborted();
    if (outcome.status === "fulfilled") return outcome.value;
    throw explained(this.#agent, outcome.reason, exit, this.#answer !== undefined);
  }

  async #open(peer: ClientContext): Promise<Session> {
    const { startSeconds = 120, startsServersLate } = this.#agent;
    const opening = { ...this.#launch, lasts: this.#turn.conversation !== undefined, earlier: this.#before?.session };
    const open = async (): Promise<Session> => {
      const { id, model } = await openSession(this.#agent, peer, opening);
      if (startsServersLate) await this.#server?.listed();
      return { id, model: this.#turn.model ?? model };
    };
    const session = await within(startSeconds * 1000, open());
    if (!session) throw new SlowStart(startSeconds);
    return session;
  }

  async #prompt(peer: ClientContext, session: Session): Promise<TurnResult> {
    const [agent, turn, before] = [this.#agent, this.#turn, this.#before];
    const { id: sessionId, model = "default" } = session;
    turn.signal.throwIfAborted();
    const answer = new Answer(agent, turn, session, (call) => {
      if (!breaksLevel(call, turn, this.#server)) return;
      const cause = `${titleOf(agent)} ran its own tool ${quote(call.title)}, which ${turn.permissions} does not allow`;
      this.#breach.abort(new BridgeError("NOT_ALLOWED", `${cause}. Use a version that was tested, or give it full.`));
    });
    this.#answer = answer;
    this.#cancel = () => peer.notify("session/cancel", { sessionId });
    const recorded = () => agent.requestsOf?.(sessionId, turn.env) ?? [];
    const recordedBefore = recorded().length;
    const prompt = [{ type: "text" as const, text: promptOf(turn, before) }];
    const end = ending.parse(
      await peer.request("session/prompt", { sessionId, prompt }).finally(() => {
        for (const request of recorded().slice(recordedBefore)) answer.count(request);
      }),
    );

    // An agent that has no price for its model says that it cost nothing.
    const dollars = Math.max((answer.dollars ?? 0) - (before?.dollars ?? 0), 0) || undefined;
    const usage = answer.requests.length === 0 ? usageIn(end.usage) : undefined;
    if (usage || dollars) answer.count({ inputTokens: 0, outputTokens: 0, ...usage, dollars });
    const stopReason = answered.safeParse(end.stopReason).data;
    if (!stopReason || answer.failure !== undefined) {
      throw turnFailed(titleOf(agent), answer.failure ?? `its turn ended with ${quote(end.stopReason)}`);
    }
    const { cwd } = this.#launch;
    const after: Memory = {
      session: sessionId,
      cwd,
      briefed: briefingOf(turn),
      dollars: answer.dollars ?? before?.dollars,
    };
    return {
      content: answer.content,
      model,
      usage: totalOf(answer.requests),
      state: JSON.stringify(after),
      stopReason: stopReason === "end_turn" ? undefined : stopReason,
    };
  }
}
