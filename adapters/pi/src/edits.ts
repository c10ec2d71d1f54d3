import { homedir } from "node:os";
import { resolve } from "node:path";
import type { Agent } from "@bridge-harness/core";
import { reservationWarning } from "@bridge-harness/kit";
import type { ExtensionApi } from "./host.ts";

/** omp's edit can name several files. Both hosts take `@file` and `~/file`. */
export function filesOf({ path, paths }: Record<string, unknown>, cwd: string): string[] {
  const named = [paths ?? path].flat().filter((file) => typeof file === "string");
  return named.map((file) => resolve(cwd, file.replace(/^@/, "").replace(/^~(?=\/)/, homedir)));
}

/**
 * Tells the model, before it edits a file, that another agent has reserved it. Stopping the call is the only way to
 * say so in time. A reservation is advice, so from then on edits of that file go through, for as long as it lasts.
 */
export function guardEdits(api: ExtensionApi, current: () => Agent | undefined): void {
  const warned = new Set<string>();
  api.on("tool_call", async ({ toolName, input }, { cwd }) => {
    const agent = current();
    if (!agent || (toolName !== "edit" && toolName !== "write")) return undefined;
    const warnings: string[] = [];
    for (const file of filesOf(input, cwd)) {
      const warning = await reservationWarning(agent, file);
      if (!warning) warned.delete(file);
      if (!warning || warned.has(file)) continue;
      warned.add(file);
      warnings.push(warning);
    }
    if (warnings.length === 0) return undefined;
    return {
      block: true,
      reason: [...warnings, "Nothing was changed. The same call will go through next time."].join("\n"),
    };
  });
}
