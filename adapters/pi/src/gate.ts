import { lstatSync } from "node:fs";
import { relative, sep } from "node:path";
import { describeRequest, isWithin, realPath } from "@bridge-harness/core/internal";
import { type Agent, type DialogRequest, refusalOf, replacementDiff, toolRequest } from "@bridge-harness/kit";
import * as z from "zod/mini";
import { isPlainRunOf } from "./commands.ts";
import { filesOf } from "./edits.ts";
import { type ExtensionApi, gateFlag, tag } from "./host.ts";

const Change = z.object({ oldText: z.string(), newText: z.string() });
const Edit = z.object({ path: z.string(), content: z.optional(z.string()), edits: z.optional(z.array(Change)) });
/** Ours asks by itself before it spawns. */
const harmless = ["read", "grep", "find", "ls", "agent_bridge"];
/** What is written in these runs later, or grants permissions. */
const guarded = [".git", ".pi", ".agents"];

/**
 * Pi asks nothing. With the flag, whose value lists the commands that need no leave, it asks before any other command,
 * an edit outside its folder, and another extension's tool. The person answers in Pi or from outside.
 */
export function addGate(api: ExtensionApi, current: () => Agent | undefined): void {
  api.registerFlag(gateFlag, {
    description: "Ask before anything but edits here and these commands (JSON)",
    type: "string",
  });
  api.on("tool_call", async ({ toolName, input }, { cwd, ui, signal }) => {
    const flag = api.getFlag(gateFlag);
    const request =
      typeof flag === "string" && requestOf(toolName, input, cwd, z.array(z.string()).parse(JSON.parse(flag)));
    if (!request) return undefined;
    const over = new AbortController();
    const open = AbortSignal.any([over.signal, ...(signal ? [signal] : [])]);
    const here = ui
      .confirm(`${tag}: allow this once?`, describeRequest(request), { signal: open })
      .then((isAllowed) => ({ decision: isAllowed ? "allow" : "deny" }) as const);
    const outside = current()?.dialogs.ask(request, open) ?? here;
    const answer = await Promise.race([here, outside.then((given) => given ?? here)]).finally(() => over.abort());
    return answer.decision === "allow"
      ? undefined
      : { block: true, reason: refusalOf({ ...answer, decision: "deny" }) };
  });
}

/** Undefined if the call needs no leave. */
function requestOf(
  tool: string,
  input: Record<string, unknown>,
  cwd: string,
  commands: string[],
): DialogRequest | undefined {
  if (harmless.includes(tool)) return undefined;
  const { command } = input;
  if (tool === "bash" && typeof command === "string") {
    return isPlainRunOf(command, commands, cwd) ? undefined : { kind: "command", command, folder: cwd };
  }
  const edit = (tool === "edit" || tool === "write") && Edit.safeParse(input).data;
  if (!edit) return toolRequest(tool, input);
  const file = realPath(filesOf(edit, cwd)[0] ?? "");
  // Pi also takes a `file:` URL and a bare `~`.
  if (!/^@?(file:|~$)/.test(edit.path) && isOrdinary(file, realPath(cwd))) return undefined;
  if (edit.content !== undefined)
    return { kind: "edit", file, diff: replacementDiff("", edit.content), note: "This becomes the whole file." };
  const diff = edit.edits?.map(({ oldText, newText }) => replacementDiff(oldText, newText)).join("\n…\n");
  return diff ? { kind: "edit", file, diff } : toolRequest(tool, input);
}

/** What is still a link after `realPath` leads to a file that does not exist yet, anywhere. */
function isOrdinary(file: string, root: string): boolean {
  const isGuarded = relative(root, file)
    .split(sep)
    .some((part) => guarded.includes(part.toLowerCase()));
  return isWithin(root, file) && !isGuarded && !lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink();
}
