import { BridgeError } from "@bridge-harness/core";
import { quote } from "@bridge-harness/system";

/** The names that other tools and programs use for our arguments. */
const synonyms: Readonly<Record<string, readonly string[]>> = {
  to: ["recipient", "agent", "target", "room"],
  message: ["text", "content", "body", "question"],
  reply_to: ["inreplyto", "thread"],
  wait: ["timeout", "seconds"],
  attach: ["file", "files", "path", "paths"],
  id: ["messageid", "taskid"],
  paths: ["file", "files", "glob", "globs", "pattern", "patterns"],
  bridge: ["project"],
  tool: ["host"],
  title: ["task", "name", "subject"],
  details: ["description", "message", "body"],
  after: ["dependson", "dependencies", "blockedby"],
  task: ["message", "prompt"],
};

/** Refuses an argument that a tool does not take, unless it is empty or the host's own. */
export function refuseUnknown(tool: string, takes: readonly string[], input: object): void {
  for (const [key, value] of Object.entries(input)) {
    const isHosts = key.startsWith("_") || (key === "action" && value === tool);
    if (takes.includes(key) || isHosts || isEmpty(value)) continue;
    const meant = takes.find((name) => couldMean(key, name));
    const guess = meant ? ` Did you mean ${quote(meant)}?` : "";
    const cause = `${tool} has no argument ${quote(key)}, so nothing was done.`;
    throw new BridgeError("INVALID_INPUT", `${cause}${guess} It takes ${takes.join(", ") || "none"}.`);
  }
}

/** Refuses the first of these arguments that has a value, since this call would ignore it. */
export function refuseIgnored(ignored: Readonly<Record<string, unknown>>, when: string): void {
  const [key] = Object.entries(ignored).find(([, value]) => value) ?? [];
  if (key) throw new BridgeError("INVALID_INPUT", `${quote(key)} would be ignored ${when}, so nothing was done.`);
}

function isEmpty(value: unknown): boolean {
  return typeof value === "object" ? Object.keys(value ?? {}).length === 0 : value === "" || value === undefined;
}

/** `replyTo` could mean `reply_to`, `path` could mean `paths`, and `wait_seconds` could mean `wait`. */
function couldMean(key: string, name: string): boolean {
  const letters = (text: string): string => text.toLowerCase().replace(/[^a-z]/g, "");
  const [typed, real] = [letters(key), letters(name)];
  return typed.startsWith(real) || (typed.length > 2 && real.startsWith(typed)) || !!synonyms[name]?.includes(typed);
}
