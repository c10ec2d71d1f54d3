import type { RequestPermissionRequest, RequestPermissionResponse } from "@agentclientprotocol/sdk";
import { toolRequest } from "@bridge-harness/core/internal";
import type { Turn } from "../backend.ts";
import type { ToolServer } from "../tools/lend.ts";
import type { Call } from "./answer.ts";

/** The kinds of tool that reach files, programs or the network. */
const reaching = ["read", "edit", "delete", "move", "search", "execute", "fetch"];

/** Allows a call once, and never for good: an agent would write that into the person's settings. */
export async function answerPermission(
  { toolCall, options }: RequestPermissionRequest,
  turn: Turn,
  server: ToolServer | undefined,
): Promise<RequestPermissionResponse> {
  const title = toolCall.name ?? toolCall.title ?? "";
  // A model can choose the title of a command.
  const isLent = !reaching.includes(toolCall.kind ?? "other") && namesLentTool(title, server);
  const isAllowed = isLent || (turn.permissions === "full" && (await personAllows(toolCall, turn)));
  const option = options.find(({ kind }) => kind === (isAllowed ? "allow_once" : "reject_once"));
  if (!option || turn.signal.aborted) return { outcome: { outcome: "cancelled" } };
  return { outcome: { outcome: "selected", optionId: option.optionId } };
}

/** The protocol has no place for the reason of a refusal. */
async function personAllows(
  { title, rawInput, content }: RequestPermissionRequest["toolCall"],
  turn: Turn,
): Promise<boolean> {
  if (!turn.ask) return true;
  const request = toolRequest(title ?? "a tool", { input: rawInput, content });
  return (await turn.ask(request, turn.signal, { reasonAsMail: true }))?.decision === "allow";
}

/** Whether a call that has run was one that the turn's level should have kept from running. */
export function breaksLevel({ title, kind = "other" }: Call, turn: Turn, server: ToolServer | undefined): boolean {
  return turn.permissions !== "full" && reaching.includes(kind) && !namesLentTool(title, server);
}

function namesLentTool(title: string, server: ToolServer | undefined): boolean {
  if (!server) return false;
  return new RegExp(`^(mcp_+)?${server.name}[_-]+(${server.tools.join("|")})(:|$)`).test(title);
}
