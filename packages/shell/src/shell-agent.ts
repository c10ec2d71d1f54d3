import {
  Agent,
  type AgentOptions,
  type Asked,
  type AskedOfSeveral,
  type AskOptions,
  type Batch,
  BridgeError,
  type Message,
  messageOf,
  type ReadOptions,
  type SendOptions,
  type Sent,
} from "@bridge-harness/core";
import { connectLocal } from "@bridge-harness/system/sockets";
import { type Call, lineOn, type Outcome, type Result, result } from "./calls.ts";
import type { Resident } from "./residents.ts";

/** A running agent, as a command in its shell has it. Mail goes through its process, which is its one reader. */
export class ShellAgent extends Agent {
  readonly #resident: Resident;
  readonly #closed = new AbortController();

  constructor(resident: Resident, options: AgentOptions) {
    const denyRules: AgentOptions["denyRules"] = async (cwd) => [
      ...present((await this.#call({ method: "rules" })).rules),
      ...((await options.denyRules?.(cwd)) ?? []),
    ];
    super({ ...options, denyRules, sendOnly: true });
    this.#resident = resident;
  }

  override async send(to: string, content: string, options: SendOptions = {}): Promise<Sent> {
    return present(
      (await this.#call({ method: "send", to, content, options: await this.#withFilesStored(options) })).sent,
    );
  }

  override reply(message: Message, content: string, options: Omit<SendOptions, "replyTo"> = {}): Promise<Sent> {
    return this.send(`id:${message.from.id}`, content, { ...options, replyTo: message.id });
  }

  override async take({ signal, ...options }: ReadOptions & { characters?: number } = {}): Promise<Batch | undefined> {
    try {
      return (await this.#call({ method: "take", options }, signal)).batch;
    } catch (error) {
      if (signal?.aborted) return undefined;
      throw error;
    }
  }

  override async takeAnswer(
    to: string,
    content: string,
    { signal, ...options }: AskOptions & { readonly alone?: boolean } = {},
  ): Promise<Asked & { readonly batch?: Batch }> {
    const { asked, batch } = await this.#call(
      { method: "ask", to, content, options: await this.#withFilesStored(options) },
      signal,
    );
    return { ...present(asked), batch };
  }

  override async takeAnswers(
    to: readonly string[],
    content: string,
    { signal, ...options }: AskOptions & { readonly alone?: boolean } = {},
  ): Promise<AskedOfSeveral> {
    const { several, batch } = await this.#call(
      { method: "ask-several", to, content, options: await this.#withFilesStored(options) },
      signal,
    );
    return { asked: present(several), batch };
  }

  override close(): Promise<void> {
    this.#closed.abort();
    return super.close();
  }

  /** The command reads the files, within its host's sandbox. The agent's process is outside it, and is given no path. */
  async #withFilesStored<Options extends Pick<SendOptions, "attach">>(options: Options): Promise<Options> {
    return { ...options, attach: options.attach && (await this.attachments.store(options.attach)) };
  }

  #call(call: Call, signal?: AbortSignal): Promise<Outcome> {
    return callAgent(this.#resident, call, AbortSignal.any([this.#closed.signal, ...(signal ? [signal] : [])]));
  }
}

export async function callAgent(resident: Resident, call: Call, signal: AbortSignal): Promise<Outcome> {
  const socket = await connectLocal(resident.socket, signal).catch((cause: unknown) => {
    const detail = `this shell cannot reach its agent (${messageOf(cause)}), as in a sandbox that blocks sockets`;
    throw new BridgeError("AGENT_UNREACHABLE", `${detail}. Use the bridge's tools.`, { cause });
  });
  const line = lineOn(socket);
  async function exchange(said: unknown): Promise<Result> {
    line.say(said);
    const heard = await line.hear();
    if (heard === undefined && signal.aborted) throw new BridgeError("CANCELLED", "the wait for the agent was ended.");
    const { error, ...rest } = result.parse(present(heard));
    if (error) throw new BridgeError(error.code, error.detail);
    return rest;
  }
  const { batch, ...rest } = await exchange(call);
  const confirm = async (): Promise<void> => void (await exchange({ confirm: true }));
  return { ...rest, batch: batch && { ...batch, confirm, release: () => void socket.destroy() } };
}

export function present<T>(value: T | undefined): T {
  if (value !== undefined) return value;
  throw new BridgeError("AGENT_UNREACHABLE", "the process of this shell's agent ended before it answered.");
}
