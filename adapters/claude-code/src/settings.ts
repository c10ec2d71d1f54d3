import { join } from "node:path";
import * as z from "zod/mini";
import { readJson } from "./json-file.ts";

const Settings = z.object({ crossSessionInbound: z.optional(z.unknown()), disableAllHooks: z.optional(z.unknown()) });

const managedFolders: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

/** Claude Code's settings files, the strongest first. */
export function settingsFiles(config: string, project: string): string[] {
  return [
    join(managedFolders[process.platform] ?? "/etc/claude-code", "managed-settings.json"),
    join(project, ".claude", "settings.local.json"),
    join(project, ".claude", "settings.json"),
    join(config, "settings.json"),
  ];
}

/** The setting that rules out waking, if there is one. It is the person's choice, so no route goes around it. */
export function blockingSetting(files: readonly string[]): string | undefined {
  const layers = files.map((file) => ({ file, ...readJson(file, Settings) }));
  // A project cannot loosen this one, and Claude Code takes a value that it does not know for "hold".
  const inbound = layers.find(({ crossSessionInbound = "accept" }) => crossSessionInbound !== "accept");
  if (inbound) return `crossSessionInbound is ${JSON.stringify(inbound.crossSessionInbound)} in ${inbound.file}`;
  const hooks = layers.find(({ disableAllHooks }) => disableAllHooks !== undefined);
  return hooks?.disableAllHooks === true ? `disableAllHooks is set in ${hooks.file}` : undefined;
}
