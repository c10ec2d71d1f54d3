import { setTimeout as sleep } from "node:timers/promises";
import { BridgeError, messageOf } from "@bridge-harness/core";
import { turnFailed } from "@bridge-harness/headless";
import { Backoff } from "@bridge-harness/system";
import { APICallError } from "ai";
import * as z from "zod/mini";
import type { Emit } from "../events.ts";

/** A request that got no whole answer. Its `cause` is the provider's error, or words for how the answer broke off. */
export class Unanswered extends Error {}

/** A provider that asks for more than this has not had a bad moment: the account is at its limit. */
const longestWaitMs = 120_000;
/** A provider that says it is busy is worth more tries than one that is failing. */
const mostRetries = { busy: 5, failing: 2 };
/** How providers and local servers say that a conversation does not fit. */
const overflow = /prompt is too long|context.(length|window|size)|exceeds the maximum number of tokens/i;
const overloaded = /HTTP (503|529)|overloaded/i;
const outOfCredit = /insufficient_quota|credit balance is too low/i;
const lasting = /invalid_request|authentication_error|permission_error/;

const googleError = z.object({
  error: z.object({ details: z.array(z.object({ retryDelay: z.optional(z.string()) })) }),
});

/** Repeats a request that may yet succeed. Each wait is announced, and the signal ends it. */
export async function withRetries<T>(
  { provider, signal, emit }: { readonly provider: string; readonly signal: AbortSignal; readonly emit: Emit },
  attempt: () => Promise<T>,
): Promise<T> {
  for (const backoff = new Backoff(2000, 32_000); ; ) {
    try {
      return await attempt();
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof Unanswered)) throw error;
      const refusal = APICallError.isInstance(error.cause) ? error.cause : undefined;
      const [cause, asked] = [describe(error.cause), refusal && askedWaitMs(refusal)];
      if (outOfCredit.test(cause + refusal?.responseBody)) throw usageLimit(provider, cause, "Add credit.");
      const mayPass = refusal && refusal.statusCode !== 200 ? refusal.isRetryable : !lasting.test(cause);
      if (!mayPass || overflow.test(cause)) throw failure(provider, cause);
      if (asked && asked > longestWaitMs)
        throw usageLimit(provider, cause, `Try again in ${Math.ceil(asked / 60_000)} min.`);
      const isBusy = asked !== undefined || overloaded.test(cause);
      if (backoff.failures >= mostRetries[isBusy ? "busy" : "failing"]) throw failure(provider, cause);
      const usual = backoff.next();
      const ms = asked ?? usual;
      emit({ type: "notice", text: `The request failed (${cause}). Waiting ${Math.ceil(ms / 1000)}s to try again.` });
      await sleep(ms, undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }
}

/** `Retry-After` is seconds or a date. Google puts its delay, such as `15s`, in the body. */
function askedWaitMs({ responseHeaders: headers = {}, data }: APICallError): number | undefined {
  const { "retry-after-ms": ms = "", "retry-after": after = "" } = headers;
  const delay = googleError.safeParse(data).data?.error.details.find(({ retryDelay }) => retryDelay)?.retryDelay ?? "";
  const afterMs = /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now();
  return [Number.parseFloat(ms), afterMs, Number.parseFloat(delay) * 1000].find((wait) => wait >= 0);
}

function usageLimit(provider: string, cause: string, remedy: string): BridgeError {
  return new BridgeError("USAGE_LIMIT", `the ${provider} account is at a usage limit (${cause}). ${remedy}`);
}

function failure(provider: string, cause: string): BridgeError {
  if (!overflow.test(cause)) return turnFailed(provider, cause);
  const remedy = "Start a new one, as with /clear, and set LLM_CONTEXT_TOKENS well under the model's window.";
  return new BridgeError("TURN_FAILED", `the conversation is too long for the model (${cause}). ${remedy}`);
}

function describe(error: unknown): string {
  const status = APICallError.isInstance(error) && error.statusCode ? `HTTP ${error.statusCode}: ` : "";
  return status + (error instanceof Error || typeof error === "string" ? messageOf(error) : JSON.stringify(error));
}
