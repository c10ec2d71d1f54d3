import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { BridgeError, defaultLimits, type Limits, messageOf, type SavedRetention } from "@bridge-harness/core/internal";
import { bridgeHome, hasCode, quote } from "@bridge-harness/system";
import { describeIssue, parseTypedJson, stepsFrom, versionOf } from "@bridge-harness/system/json";
import type { OwnPrices } from "@bridge-harness/usage/internal";
import * as z from "zod/mini";

/** What `settings.json` in the bridge's home can hold. The environment outranks it. */
export interface Settings {
  /** What `broker use` saves. Each key stands for a variable: `tlsCa` for `BRIDGE_TLS_CA`. */
  readonly broker: Readonly<Record<string, string | number | boolean>>;
  readonly limits: Limits;
  readonly spawn: SpawnSettings;
  readonly notify?: NotifySettings;
  /** `repository` makes all worktrees and clones of a repository one project. Default: `worktree`. */
  readonly projects?: "worktree" | "repository";
  /** Your own prices for a million tokens, by model. */
  readonly prices?: OwnPrices;
}

export interface NotifySettings {
  /** Notifies on the desktop. Default: wherever there is one. */
  readonly desktop?: boolean;
  /** Where notifications are posted. */
  readonly url?: string;
  /** What the URL expects. Default: what its host suggests, or else `json`. */
  readonly format?: "ntfy" | "slack" | "discord" | "json";
  /** A shell command, or a program and its arguments. It gets JSON on its input. */
  readonly command?: string | readonly string[];
  /** Includes how messages begin, and providers' errors. */
  readonly text?: boolean;
}

export interface SpawnSettings {
  /** Lets agents spawn others without asking, where the host would not ask either. */
  readonly allow: boolean;
  /** How many spawned agents may run at once. */
  readonly agents: number;
  /** How long a chain of agents that spawned each other may be. */
  readonly depth: number;
}

/** The upgrade steps of the file, by name. */
const steps: Readonly<Record<string, (json: unknown) => unknown>> = {};
export const settingsVersion: number = versionOf({ steps });

const count = (least: number, most = Number.MAX_SAFE_INTEGER): z.ZodMiniOptional<z.ZodMiniNumber> =>
  z.optional(z.int().check(z.gte(least), z.lte(most)));
const days = z.optional(z.number().check(z.positive(), z.lte(36_500)));

const limits = z.object({
  messageBytes: count(1024, 4 * 1024 * 1024),
  handOverCharacters: count(2000),
  unreadMessages: count(1),
  unreadDays: days,
  historyDays: days,
  historyBytes: count(1024 * 1024),
  hops: count(1),
  taskGraceSeconds: count(1, 86_400),
  taskAttempts: count(1),
  unfinishedTasks: count(1),
});

const spawn = z.object({ allow: z.optional(z.boolean()), agents: count(0), depth: count(0) });

const notify = z.object({
  desktop: z.optional(z.boolean()),
  url: z.optional(z.string()),
  format: z.optional(z.pipe(z.string().check(z.trim(), z.toLowerCase()), z.enum(["ntfy", "slack", "discord", "json"]))),
  command: z.optional(z.union([z.string(), z.array(z.string())])),
  text: z.optional(z.boolean()),
});

const rate = z.number().check(z.gte(0));
const price = z.strictObject({ input: rate, output: rate, cached: z.optional(rate), cacheWrite: z.optional(rate) });

const file = z.object({
  version: z.optional(z.int()),
  broker: z.optional(z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]))),
  limits: z.optional(limits),
  spawn: z.optional(spawn),
  notify: z.optional(notify),
  projects: z.optional(z.pipe(z.string().check(z.trim(), z.toLowerCase()), z.enum(["worktree", "repository"]))),
  prices: z.optional(z.record(z.string(), price)),
});

const sections = { limits, spawn, notify };
const object = z.record(z.string(), z.unknown());

export function settingsPath(env: NodeJS.ProcessEnv): string {
  return join(bridgeHome(env), "settings.json");
}

/** Comments, trailing commas and keys in any letter case are fine. An unknown key is no error, and `doctor` names it. */
export function loadSettings(env: NodeJS.ProcessEnv): Settings {
  const path = settingsPath(env);
  const saved = parseSettings(readSettings(path), path);
  const hops = env.BRIDGE_HOP_LIMIT?.trim();
  if (hops && !/^[1-9]\d*$/.test(hops)) {
    throw new BridgeError(
      "INVALID_SETTINGS",
      `BRIDGE_HOP_LIMIT is ${quote(hops)}, and must be a whole number above 0.`,
    );
  }
  return {
    broker: saved.broker ?? {},
    limits: { ...defaultLimits, ...saved.limits, ...(hops && { hops: Number(hops) }) },
    spawn: { allow: false, agents: 8, depth: 2, ...saved.spawn },
    notify: saved.notify,
    projects: saved.projects,
    prices: saved.prices,
  };
}

/** The history limits that the settings spell out. A default is nobody's choice, so it is left out. */
export function savedRetention(env: NodeJS.ProcessEnv): SavedRetention {
  const path = settingsPath(env);
  // The time is taken first, so that old values never pass for newer than an edit.
  const changedAt = statSync(path, { throwIfNoEntry: false })?.ctimeMs;
  const { historyDays, historyBytes } = parseSettings(readSettings(path), path).limits ?? {};
  return { changedAt, ...(historyDays && { historyDays }), ...(historyBytes && { historyBytes }) };
}

/** The keys that the file has, and those that it may have, such as `limits.hops`. The broker declares its own. */
export function settingsKeys(env: NodeJS.ProcessEnv): Record<"typed" | "known", string[]> {
  const path = settingsPath(env);
  const typed = Object.entries(object.parse(parseJson(readSettings(path), path))).flatMap(([key, value]) =>
    Object.hasOwn(sections, key) ? within(key, object.safeParse(value).data ?? {}) : key,
  );
  const inner = Object.entries(sections).flatMap(([key, { shape }]) => within(key, shape));
  return { typed, known: [...Object.keys(file.shape), ...inner] };
}

const within = (section: string, values: object): string[] => Object.keys(values).map((key) => `${section}.${key}`);

function readSettings(path: string): string {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    if (hasCode(error, "ENOENT")) return "";
    throw new BridgeError("INVALID_SETTINGS", `cannot read ${path}: ${messageOf(error)}`);
  }
}

function parseJson(text: string, path: string): unknown {
  const keys = [file, price, ...Object.values(sections)].flatMap(({ shape }) => Object.keys(shape));
  return parseTypedJson(text, path, keys, "INVALID_SETTINGS");
}

function parseSettings(text: string, path: string): z.infer<typeof file> {
  const json = parseJson(text, path);
  const version = z.object({ version: z.number() }).safeParse(json).data?.version ?? settingsVersion;
  const result = file.safeParse(stepsFrom(version, steps, path).reduce((before, step) => step(before), json));
  if (result.success) return result.data;
  throw new BridgeError("INVALID_SETTINGS", `in ${path}, ${describeIssue(result.error)}.`);
}
