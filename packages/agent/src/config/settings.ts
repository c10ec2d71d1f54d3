import * as z from "zod/mini";
import type { ModelSettings } from "../model/select.ts";
import { readJson, skippedIn, unreadKeys } from "./files.ts";

export interface HookEntry {
  readonly type?: string;
  readonly command?: string;
  readonly args?: readonly string[];
  /** A rule that a call must match. */
  readonly if?: string;
  /** In seconds. */
  readonly timeout?: number;
  /** Nothing waits for it, so it can block nothing. */
  readonly async?: boolean;
}

export type HookTable = Readonly<Record<string, readonly { matcher?: string; hooks: readonly HookEntry[] }[]>>;

/** The part of Claude Code's `settings.json` that is used. */
export interface SharedSettings {
  readonly permissions?: Partial<Record<"allow" | "ask" | "deny", readonly string[]>> & {
    readonly defaultMode?: string;
    readonly disableBypassPermissionsMode?: unknown;
  };
  readonly hooks?: HookTable;
  readonly sandbox?: { readonly enabled?: boolean };
  readonly allowedMcpServers?: unknown;
  readonly deniedMcpServers?: unknown;
  readonly disableSkillShellExecution?: boolean;
  readonly disableAllHooks?: boolean;
  readonly disabledMcpjsonServers?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
}

/** A project can set none of the keys that this adds. */
export interface UserSettings extends SharedSettings, ModelSettings {
  /** `host` or `host:port`, which web fetch may reach though the address is private. */
  readonly privateHosts?: readonly string[];
}

const text = z.optional(z.string());
const texts = z.optional(z.array(z.string()));
const flag = z.optional(z.boolean());
const hook = z.looseObject({
  async: flag,
  type: text,
  command: text,
  args: texts,
  if: text,
  timeout: z.optional(z.number().check(z.positive(), z.maximum(1_000_000))),
});
export const hookTable: z.ZodMiniType<HookTable> = z.record(
  z.string(),
  z.array(z.object({ matcher: text, hooks: z.array(hook) })),
);
const permissions = z.looseObject({
  // One that is not text is made into a rule that is not valid, and left out as those are.
  allow: z.optional(z.array(z.catch(z.string(), ({ value }) => `(${JSON.stringify(value)})`))),
  ask: texts,
  deny: texts,
  defaultMode: text,
  disableBypassPermissionsMode: z.optional(z.unknown()),
});
const shared = z.looseObject({
  permissions: z.optional(permissions),
  hooks: z.optional(hookTable),
  sandbox: z.optional(z.object({ enabled: flag })),
  allowedMcpServers: z.optional(z.unknown()),
  deniedMcpServers: z.optional(z.unknown()),
  disableSkillShellExecution: flag,
  disableAllHooks: flag,
  disabledMcpjsonServers: texts,
  env: z.optional(z.record(z.string(), z.coerce.string())),
});
const user = z.extend(shared, {
  model: text,
  aliases: z.optional(z.record(z.string(), z.string())),
  thinking: z.optional(z.union([z.string(), z.number()])),
  maxOutputTokens: z.optional(z.int().check(z.positive())),
  privateHosts: texts,
});

/** The keys that it skips are named in `problems`. */
export async function readProjectSettings(file: string, problems: string[]): Promise<SharedSettings> {
  const settings = await readJson(file, shared);
  problems.push(
    ...skippedIn(file, [...unreadKeys(settings, shared), ...unreadKeys(settings.permissions, permissions)]),
  );
  return settings;
}

export async function readUserSettings(file: string, problems: string[]): Promise<UserSettings> {
  const settings = await readJson(file, user);
  problems.push(...skippedIn(file, [...unreadKeys(settings, user), ...unreadKeys(settings.permissions, permissions)]));
  return settings;
}

export function unreadHookKeys(entry: HookEntry): string[] {
  return unreadKeys(entry, hook);
}
