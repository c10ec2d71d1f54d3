import { BridgeError } from "@bridge-harness/core";
import { type Permissions, permissionLevels } from "@bridge-harness/headless/internal";
import { quote } from "@bridge-harness/system";

/** A mode works on the real machine, and asks. A level of `--permissions` confines the tools instead. */
export type Mode = "ask" | "accept-edits" | "plan" | "allow-all";
export type Access = Mode | Permissions;

/** Each mode, with the name that Claude Code's settings and hooks have for it. */
export const modes: ReadonlyMap<Access, string> = new Map<Mode, string>([
  ["ask", "default"],
  ["accept-edits", "acceptEdits"],
  ["plan", "plan"],
  ["allow-all", "bypassPermissions"],
]);

export function isLevel(access: Access): access is Permissions {
  return permissionLevels.some((level) => level === access);
}

export function parseMode(typed: string): Access {
  const fold = (name: string) => name.toLowerCase().replace(/[\s_-]/g, "");
  for (const names of modes) if (names.map(fold).includes(fold(typed))) return names[0];
  throw new BridgeError("INVALID_INPUT", `${quote(typed)} is not a mode. Use ${[...modes.keys()].join(", ")}.`);
}
