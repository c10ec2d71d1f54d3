import type { ModelError, ModelRequest } from "./script.ts";

/** The reply with which this request's provider says that a usage limit lasts until this time, as `Date.now()` gives it. */
export function usageLimit({ api, headers: sent }: ModelRequest, until: number): ModelError {
  const reset = Math.ceil(until / 1000);
  const seconds = Math.max(1, Math.ceil((until - Date.now()) / 1000));
  const refusal = { status: 429, message: "The usage limit has been reached." };
  switch (api) {
    case "anthropic": {
      const headers = {
        "anthropic-ratelimit-unified-status": "rejected",
        "anthropic-ratelimit-unified-reset": `${reset}`,
        "anthropic-ratelimit-unified-representative-claim": "five_hour",
      };
      const ofKey = sent["x-api-key"] && { "retry-after": `${seconds}` };
      return { ...refusal, error: { type: "rate_limit_error" }, headers: ofKey || headers };
    }
    case "openai-responses": {
      const headers = {
        "x-codex-primary-used-percent": "100",
        "x-codex-primary-window-minutes": "300",
        "x-codex-primary-reset-at": `${reset}`,
      };
      const error = { type: "usage_limit_reached", code: undefined, plan_type: "plus", resets_at: reset };
      return { ...refusal, error, headers };
    }
    case "openai-chat":
      return {
        status: 429,
        message: "Rate limit reached.",
        error: { type: "rate_limit_exceeded" },
        headers: { "retry-after": `${seconds}` },
      };
    case "gemini": {
      const type = "type.googleapis.com/google.rpc";
      const details = [
        {
          "@type": `${type}.ErrorInfo`,
          reason: "QUOTA_EXHAUSTED",
          domain: "cloudcode-pa.googleapis.com",
          metadata: {},
        },
        { "@type": `${type}.RetryInfo`, retryDelay: `${seconds}s` },
      ];
      return { ...refusal, details };
    }
  }
}
