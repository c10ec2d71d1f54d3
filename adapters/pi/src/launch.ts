import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { type FlagsFor, type LaunchRequest, unsupportedPermissions } from "@bridge-harness/install";
import { readIfThere } from "@bridge-harness/system/files";
import { parseTypedJson } from "@bridge-harness/system/json";
import * as z from "zod/mini";
import { gateFlag } from "./host.ts";
import { omp, pi } from "./install.ts";

/** Neither host asks before it edits or runs a command. Our extension gives Pi a gate for `edit`. */
export const flagsFor: FlagsFor = (request) => {
  const { host, model, permissions, original, resume } = request;
  if (host === omp.name && permissions === "read") throw unsupportedPermissions(request);
  return {
    resumeArgs: resume ? [host === omp.name ? "--resume" : "--session", resume] : undefined,
    args: [
      ...(model ? ["--model", model] : []),
      ...(permissions === "read" ? ["--tools", "read,grep,find,ls,agent_bridge"] : []),
      ...(host === pi.name && permissions === "edit" ? [`--${gateFlag}`, JSON.stringify(request.commands)] : []),
      ...(host === pi.name && original && isTrusted(original, request.env) ? ["--approve"] : []),
      ...projectFlags(request),
    ],
  };
};

function projectFlags({ host, env, cwd, setUpIn }: LaunchRequest): string[] {
  const extensionIn = (root: string): string =>
    join(
      (host === omp.name ? omp : pi).files({ scope: "project", root, env }).folder,
      "extensions",
      "bridge-harness.js",
    );
  return setUpIn && !existsSync(extensionIn(cwd)) ? ["--extension", extensionIn(setUpIn)] : [];
}

/** The person's decision for the nearest folder counts. */
function isTrusted(folder: string, env: NodeJS.ProcessEnv): boolean {
  const file = join(pi.files({ scope: "user", root: env.HOME || homedir(), env }).folder, "trust.json");
  const stored = parseTypedJson(readIfThere(file) ?? "", file, [], "UNUSABLE_FILE");
  const decisions = z.record(z.string(), z.nullable(z.boolean())).safeParse(stored).data ?? {};
  for (let path = folder; ; path = dirname(path)) {
    const decision = decisions[path];
    if (typeof decision === "boolean" || path === dirname(path)) return decision === true;
  }
}
