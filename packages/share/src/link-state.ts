import { statSync } from "node:fs";
import { hasCode } from "@bridge-harness/system";
import { readIfThere } from "@bridge-harness/system/files";
import * as z from "zod/mini";
import { linkFiles } from "./link-files.ts";
import { parse } from "./wire/json.ts";

/** What the running link writes of itself, every second or so. */
export interface LinkState {
  readonly pid: number;
  /** Why it cannot reach this person's own bridge. */
  readonly problem?: string;
  /** By this person's id in each. */
  readonly shares: Readonly<Record<string, ShareState>>;
}

interface ShareState {
  readonly connected: boolean;
  readonly problem?: string;
  readonly online: readonly string[];
  /** The members whose agents get room mail. */
  readonly inRooms?: readonly string[];
}

export const tokenRefused =
  "the relay refused your token: you were revoked, the share has ended, or the invitation has expired";

/** The link writes its state every two seconds. A process id alone could be another program's after a reboot. */
const silentForMs = 10_000;

const problem = z.optional(z.string());
const ids = z.array(z.string());
const linkState = z.object({
  pid: z.number(),
  problem,
  shares: z.record(z.string(), z.object({ connected: z.boolean(), problem, online: ids, inRooms: z.optional(ids) })),
});

/** Undefined unless the link is running. */
export function readLinkState(env: NodeJS.ProcessEnv): LinkState | undefined {
  const { state } = linkFiles(env);
  const found = parse(linkState, readIfThere(state) ?? "");
  try {
    const isFresh = found && Math.abs(Date.now() - statSync(state).mtimeMs) < silentForMs;
    return isFresh && process.kill(found.pid, 0) ? found : undefined;
  } catch (error) {
    if (["ENOENT", "ESRCH", "EPERM"].some((code) => hasCode(error, code))) return undefined;
    throw error;
  }
}
