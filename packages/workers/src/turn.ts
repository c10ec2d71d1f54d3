import { BridgeError, messageOf, type TurnEnd } from "@bridge-harness/core";
import { withoutSecrets } from "@bridge-harness/core/guards";
import type { Environment, Headless, Turn, TurnResult } from "@bridge-harness/headless";
import type { Recorder } from "@bridge-harness/kit/transcript";
import { countdown, withoutIdentity } from "@bridge-harness/system";
import { TurnRecord } from "./turn-record.ts";

export interface TurnOptions extends Omit<Turn, "signal" | "onUpdate"> {
  readonly signal?: AbortSignal;
  readonly onUpdate?: Turn["onUpdate"];
  /** Of the agent whose turn it is. */
  readonly recorder?: Recorder;
  /** Default: 600. */
  readonly timeoutSeconds?: number;
  /** How long it has waited for its person so far. That is added to the timeout. */
  waitedMs?(): number;
}

const mostSeconds = 24 * 60 * 60;
const extras = [
  ["program", "cannot be given a program to run. Leave out --program."],
  ["maxOutputTokens", "has no cap on output that one call can set. Leave out --max-output-tokens."],
] as const;

/** Why an answer is not whole, as the end of a sentence. */
export function cutShort(stopReason: NonNullable<TurnResult["stopReason"]>): string {
  const where = {
    max_tokens: "at the limit on output",
    max_turn_requests: "at the limit on steps",
    refusal: "by the provider",
  };
  return `the answer was cut short ${where[stopReason]}.`;
}

/** An answer that was cut short fails the requests that it was for. */
export function endOf({ content, stopReason }: Pick<TurnResult, "content" | "stopReason">): TurnEnd {
  return stopReason ? { failure: `did not finish: ${cutShort(stopReason)} It began: ${content}` } : { words: content };
}

/** A host must not take the place of the agent, or type into the terminal, that it was run from. */
export function hostVariables(env: Environment): Environment {
  const { BRIDGE_TOKEN, TMUX, TMUX_PANE, ...rest } = withoutIdentity(env);
  // The first tells `bridge-harness` that a model runs it, even one that has not joined.
  const { BRIDGE_WORKER = "unnamed", BRIDGE_PROJECT, BRIDGE_WORKTREE_NUMBER } = env;
  return { ...rest, BRIDGE_WORKER, BRIDGE_PROJECT, BRIDGE_WORKTREE_NUMBER };
}

/** One turn of any backend, with a deadline. Neither its error nor its state holds a key from the environment. */
export async function runTurn(backend: Headless, options: TurnOptions): Promise<TurnResult> {
  const { timeoutSeconds = 600, signal = new AbortController().signal, onUpdate = () => {} } = options;
  if (!options.prompt.trim()) throw new BridgeError("INVALID_INPUT", "the prompt is empty.");
  if (!(timeoutSeconds > 0 && timeoutSeconds <= mostSeconds)) {
    throw new BridgeError("INVALID_INPUT", `the timeout must be above 0 and at most ${mostSeconds} seconds.`);
  }
  for (const [extra, refusal] of extras) {
    if (options[extra] === undefined || backend.accepts?.includes(extra)) continue;
    throw new BridgeError("INVALID_INPUT", `${backend.name} ${refusal}`);
  }
  const env = hostVariables(options.env);
  const deadline = new AbortController();
  const late = new BridgeError("TIMEOUT", `${backend.name} gave no answer in ${timeoutSeconds} s. Raise --timeout.`);
  const left = countdown(timeoutSeconds * 1000);
  const check = (): void => {
    const leftMs = left() + (options.waitedMs?.() ?? 0);
    if (leftMs < 1) deadline.abort(late);
    else timer = setTimeout(check, Math.max(leftMs, 100));
  };
  let timer = setTimeout(check, timeoutSeconds * 1000);
  const ended = AbortSignal.any([signal, deadline.signal]);
  const record = options.recorder && new TurnRecord(options.recorder, options.prompt);
  let result: TurnResult | undefined;
  try {
    const turn = { ...options, env, onUpdate, signal: ended };
    result = await backend.run(record?.listenTo(turn) ?? turn);
    return { ...result, state: result.state && withoutSecrets(result.state, options.env) };
  } catch (error) {
    ended.throwIfAborted();
    // A provider may quote the key that it refused, so the original is not kept as a cause.
    const [, code = "TURN_FAILED", detail = ""] = /^(?:([A-Z_]+): )?(.*)$/s.exec(messageOf(error)) ?? [];
    throw new BridgeError(code, withoutSecrets(detail, options.env));
  } finally {
    clearTimeout(timer);
    await record?.end(result);
  }
}
