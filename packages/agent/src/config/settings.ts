import * as z from "zod/mini";
import type { ModelSettings } from "../model/select.ts";
import { readJson } from "./files.ts";

export interface HookEntry {
  readonly type?: string;
  readonly command?: string;
  readonly args?: readonly string[];
  /** A rule that a call must match. */
  readonly if?: string;
  /** In seconds. */
  readonly timeout?: number;
}

/** The part of Claude Code's `settings.json` that is used. Its other keys are ignored. */
export interface SharedSettings {
  readonly permissions?: Partial<Record<"allow" | "ask" | "deny", readonly string[]>> & {
    readonly defaultMode?: string;
  };
  readonly hooks?: Readonly<Record<string, readonly { matcher?: string; hooks: readonly HookEntry[] }[]>>;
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
const hook = z.object({
  type: text,
  command: text,
  args: texts,
  if: text,
  timeout: z.optional(z.number().check(z.positive(), z.maximum(1_000_000))),
});
const shared = z.object({
  permissions: z.optional(z.object({ allow: texts, ask: texts, deny: texts, defaultMode: text })),
  hooks: z.optional(z.record(z.string(), z.array(z.object({ matcher: text, hooks: z.array(hook) })))),
  disableAllHooks: z.optional(z.boolean()),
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

export function readProjectSettings(file: string): Promise<SharedSettings> {
  return readJson(file, shared);
}

export function readUserSettings(file: string): Promise<UserSettings> {
  return readJson(file, user);
}
