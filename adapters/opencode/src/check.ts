import { setTimeout as sleep } from "node:timers/promises";
import type { CheckContext, Finding } from "@bridge-harness/install";
import { countdown } from "@bridge-harness/system";
import * as z from "zod/mini";
import { spawnPermission } from "./run-tool.ts";

/** Version 2 loads a folder's plugins in the background, once it is first asked about that folder. */
const loadingMs = 30_000;

const plugins = z.object({
  data: z.array(
    z.object({
      id: z.optional(z.string()),
      source: z.object({ path: z.optional(z.string()) }),
      state: z.object({ status: z.string(), error: z.optional(z.string()) }),
    }),
  ),
});

export function isSecond(version = ""): boolean {
  return Number.parseInt(version, 10) >= 2;
}

/** Has OpenCode load the plugin. With no terminal and no tool call, nobody joins. */
export async function check({ run, version }: CheckContext): Promise<Finding[]> {
  const problem = await (isSecond(version) ? problemInSecond(run) : problemInFirst(run));
  if (problem === undefined) return [{ status: "ok", message: "OpenCode loads the plugin" }];
  const message = `OpenCode does not load the plugin: ${problem.replace(/\s+/g, " ").slice(-300)}`;
  const remedy = "See that its settings do not disable bridge-harness, and start it with --print-logs for the cause.";
  return [{ status: "failure", message, remedy }];
}

async function problemInFirst(run: CheckContext["run"]): Promise<string | undefined> {
  const { ok, output } = await run("debug", "config");
  if (output.includes(`"${spawnPermission}"`)) return undefined;
  return ok ? "its configuration lacks what the plugin adds" : output;
}

async function problemInSecond(run: CheckContext["run"]): Promise<string | undefined> {
  let left: (() => number) | undefined;
  do {
    const { ok, output } = await run("api", "GET", "/api/plugin");
    const json = /^\{.*\}$/m.exec(output)?.[0];
    if (!ok || !json) return output;
    const ours = plugins
      .parse(JSON.parse(json))
      .data.filter(({ source }) => source.path?.endsWith("bridge-harness.js"));
    if (ours.some(({ id, state }) => id === "bridge-harness" && state.status === "active")) return undefined;
    if (ours[0]) return ours[0].state.error ?? "its service cannot load the adapter's copy";
    left ??= countdown(loadingMs);
    await sleep(250);
  } while (left() > 0);
  return "it is not among its plugins";
}
