import type { UsageLimit } from "@bridge-harness/kit";
import type { ExtensionApi } from "./host.ts";

/** Returns a function that gives a failure's limit, if its end is known: Pi shows that in a response, omp in its error. */
export function followLimits(api: ExtensionApi): (failure?: string) => UsageLimit | undefined {
  let until = Number.NaN;
  api.on("agent_start", () => {
    until = Number.NaN;
  });
  api.on("after_provider_response", ({ status, headers }) => {
    const after = (status === 429 && headers["retry-after"]) || "";
    until = /^[\d.]+$/.test(after) ? Date.now() + Number(after) * 1000 : Date.parse(after);
  });
  return (failure = "") => {
    const afterMs = /\b429\b.*retry-after-ms=(\d+)/s.exec(failure)?.[1];
    if (afterMs) return { until: Date.now() + Number(afterMs) };
    return Number.isNaN(until) ? undefined : { until };
  };
}
