import { join } from "node:path";
import * as z from "zod/mini";
import { onFileChange, readJson } from "./json-file.ts";

const Settings = z.object({ crossSessionInbound: z.optional(z.unknown()), disableAllHooks: z.optional(z.unknown()) });

const managedFolders: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

export const managedFolder: string = managedFolders[process.platform] ?? "/etc/claude-code";

/** Claude Code takes up an edit later than we do. */
const reloadMs = 3000;

/** Claude Code's settings files, the strongest first. */
export function settingsFiles(config: string, project: string): string[] {
  return [
    join(managedFolder, "managed-settings.json"),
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

/** Tells of a blocking setting at once, and of its removal when the host will have noticed too. */
export function onBlockingSetting(files: readonly string[], listener: (setting: string | undefined) => void): void {
  let timer: NodeJS.Timeout | undefined;
  const review = (): void => {
    clearTimeout(timer);
    const setting = blockingSetting(files);
    timer = setTimeout(listener, setting ? 0 : reloadMs, setting).unref();
  };
  for (const file of files) onFileChange(file, review);
}
