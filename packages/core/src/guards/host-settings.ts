import { homedir } from "node:os";
import { readIfThere } from "@bridge-harness/system/files";
import { parseTypedJson } from "@bridge-harness/system/json";
import { projectRoot, realPath } from "../identity/project.ts";
import { type DenyRule, type RuleBases, type RulePlace, rulesOfPermissions } from "./deny-rules.ts";

/** Where a host looks for a project's settings: in its working folder, and at the top of the worktree. */
export function projectFolders(cwd: string): string[] {
  return [...new Set([projectRoot(cwd), realPath(cwd)])];
}

export function homeIn({ HOME, USERPROFILE }: RulePlace["env"]): string {
  return HOME || USERPROFILE || homedir();
}

/** The JSON in a file, which may have comments. Undefined if there is no file. */
export function settingsIn(path: string): unknown {
  return parseTypedJson(readIfThere(path)?.replace(/^\ufeff/, "") ?? "", path, [], "UNUSABLE_FILE");
}

/** The entries of the object or list at these keys, and none if there is no such thing. */
export function entriesAt(settings: unknown, ...keys: readonly string[]): [string, unknown][] {
  const entries = typeof settings === "object" && settings !== null ? Object.entries(settings) : [];
  const [first, ...rest] = keys;
  return first === undefined ? entries : entriesAt(new Map(entries).get(first), ...rest);
}

/** One string in the place of a list counts as a list of one, so that a slip of the hand drops no rule. */
export function stringsAt(settings: unknown, ...keys: readonly string[]): string[] {
  const lone = new Map(entriesAt(settings, ...keys.slice(0, -1))).get(keys.at(-1) ?? "");
  if (typeof lone === "string") return [lone];
  return entriesAt(settings, ...keys).flatMap(([, value]) => (typeof value === "string" ? value : []));
}

/** From `permissions.deny` in a JSON file, and from `permissions.ask`, since we have nobody to ask. */
export function rulesOfSettings(path: string, { cwd, env, access }: RulePlace, root: RuleBases["root"]): DenyRule[] {
  const settings = settingsIn(path);
  const permissions = ["deny", "ask"].flatMap((list) => stringsAt(settings, "permissions", list));
  return rulesOfPermissions(permissions, { cwd, root, home: homeIn(env) }, path, access);
}
