import { existsSync, readFileSync } from "node:fs";
import { isLinkRunning, linkFiles } from "@bridge-harness/connect/internal";
import * as z from "zod/mini";
import { parse } from "./wire/json.ts";

/** What the running link writes of itself, every second or so. */
export interface LinkState {
  readonly pid: number;
  /** Why it cannot reach this person's own bridge. */
  readonly problem?: string;
  /** By this person's id in each. */
  readonly shares: Readonly<
    Record<string, { readonly connected: boolean; readonly problem?: string; readonly online: readonly string[] }>
  >;
}

export const tokenRefused =
  "the relay refused your token: you were revoked, the share has ended, or the invitation has expired";

const problem = z.optional(z.string());
const linkState = z.object({
  pid: z.number(),
  problem,
  shares: z.record(z.string(), z.object({ connected: z.boolean(), problem, online: z.array(z.string()) })),
});

/** Undefined unless the link is running. */
export function readLinkState(env: NodeJS.ProcessEnv): LinkState | undefined {
  const { state } = linkFiles(env);
  return existsSync(state) && isLinkRunning(env) ? parse(linkState, readFileSync(state, "utf8")) : undefined;
}
