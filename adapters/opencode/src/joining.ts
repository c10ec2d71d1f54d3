import type { MembershipOptions } from "@bridge-harness/kit";
import { shell } from "./shell.ts";

/** What every session's agent joins with. `shared` is whether its process serves the shells of other agents too. */
export function joining(place: Pick<MembershipOptions, "cwd" | "node" | "env">, shared = false): MembershipOptions {
  const { env = process.env } = place;
  return {
    ...place,
    host: "opencode",
    sendTool: "bridge_send",
    shell: { shared, variables: shell },
    denyRules: async (cwd) => (await import("./deny-rules.ts")).denyRules({ cwd, env }),
  };
}
