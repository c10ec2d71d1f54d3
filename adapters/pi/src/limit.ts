import type { UsageLimit } from "@bridge-harness/kit";
import type { ExtensionApi } from "./host.ts";

/** Returns a function that gives the limit, if the provider's last response named one's end. Pi's error leaves that out. */
export function followLimits(api: ExtensionApi): () => UsageLimit | undefined {
  let until = Number.NaN;
  api.on("agent_start", () => {
    until = Number.NaN;
  });
  api.on("after_provider_response", ({ status, headers }) => {
    const after = (status === 429 && headers["retry-after"]) || "";
    until = /^[\d.]+$/.test(after) ? Date.now() + Number(after) * 1000 : Date.parse(after);
  });
  return () => (Number.isNaN(until) ? undefined : { until });
}
