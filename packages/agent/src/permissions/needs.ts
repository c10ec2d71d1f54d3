import { lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { hasCode } from "@bridge-harness/system";

/** One thing that a call would do. A chained command has one for each part. */
export interface Need {
  /** The name by which rules refer to it: `Bash`, `Read`, `Edit`, `WebFetch`, or a tool's own. */
  readonly tool: string;
  /** What an allow rule's pattern must match: a command, a real path or a host. Without it, no pattern can. */
  readonly subject?: string;
  /** Other spellings, which only deny and ask rules match. */
  readonly aliases?: readonly string[];
  /** What it will do cannot be told from its text, so a deny rule cannot vouch that it is something else. */
  readonly unknowable?: boolean;
  /** `none` is free. `look` asks, also in plan mode. `edit` is what accept-edits accepts. `act` is anything else. */
  readonly effect: "none" | "look" | "edit" | "act";
}

/** What is written in these runs later, or grants permissions. */
const guarded = /(^|[\\/])(\.git|\.claude|\.agents|\.mcp\.json)($|[\\/])/i;

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** Where a path leads, through links, even if its last parts or a link's target do not exist yet. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (dirname(path) === path || !hasCode(error, "ENOENT")) return path;
    const folder = realPath(dirname(path));
    const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
    return isLink ? realPath(resolve(folder, readlinkSync(path))) : join(folder, basename(path));
  }
}

export function holdsSettings(root: string, path: string): boolean {
  return isWithin(root, path) && guarded.test(relative(root, path));
}

export function toRead(root: string, path: string): Need {
  const named = resolve(root, path);
  const subject = realPath(named);
  return { tool: "Read", subject, aliases: [named], effect: isWithin(root, subject) ? "none" : "look" };
}

export function toEdit(root: string, path: string): Need {
  const { subject = "", aliases } = toRead(root, path);
  const ordinary = isWithin(root, subject) && !holdsSettings(root, subject);
  return { tool: "Edit", subject, aliases, effect: ordinary ? "edit" : "act" };
}

/** A need that only a deny or an ask rule can stand in the way of. */
export function free(need: Need): Need {
  return { ...need, effect: "none" };
}
