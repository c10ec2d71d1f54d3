import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { git } from "@bridge-harness/system";
import { readIfThere } from "@bridge-harness/system/files";
import * as z from "zod/mini";
import { consentVariable, extension } from "./names.ts";

const Stored = z.object({
  locations: z.record(
    z.string(),
    z.object({
      tool_approvals: z.optional(z.array(z.object({ kind: z.string(), extensionName: z.optional(z.string()) }))),
    }),
  ),
});

/**
 * Copilot CLI asks its person, at every start, about an extension that wants to answer approvals, unless they have
 * allowed that for the repository. So this one wants to only where they have, or when they ask for the question.
 */
export async function wantsToAnswer(env: NodeJS.ProcessEnv, cwd: string): Promise<boolean> {
  if (env[consentVariable]) return true;
  const file = join(env.COPILOT_HOME || join(homedir(), ".copilot"), "permissions-config.json");
  const text = readIfThere(file);
  if (!text?.includes(extension)) return false;
  const { locations } = Stored.parse(JSON.parse(text));
  return (locations[await locationOf(cwd)]?.tool_approvals ?? []).some(
    ({ kind, extensionName }) => kind === "extension-permission-access" && extensionName === `user:${extension}`,
  );
}

/** A worktree shares what was allowed with its repository's first checkout. */
async function locationOf(cwd: string): Promise<string> {
  const common = await git(cwd, ["rev-parse", "--path-format=absolute", "--git-common-dir"]).catch(() => undefined);
  return common ? dirname(common) : cwd;
}
