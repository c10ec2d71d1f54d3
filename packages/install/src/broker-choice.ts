import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { machineSettings, settingsPath, settingsVersion } from "@bridge-harness/connect/internal";
import { saveFile } from "@bridge-harness/system/files";
import { typedKey } from "@bridge-harness/system/json";
import { jsonSlot } from "./formats/jsonc.ts";

/** Replaces the settings' `broker` section, and keeps the rest of the file as it was typed. */
export async function saveBrokerChoice(
  env: NodeJS.ProcessEnv,
  choice: Readonly<Record<string, string>>,
): Promise<void> {
  const section = { ...choice, ...machineSettings(env) };
  const path = settingsPath(env);
  const saved = existsSync(path) ? new TextDecoder().decode(await readFile(path)) : "";
  const before = saved.trim() ? saved : `{\n  "version": ${settingsVersion}\n}\n`;
  await saveFile(path, jsonSlot(before, [typedKey(before, "broker")]).write(section));
}
