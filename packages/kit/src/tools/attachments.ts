import {
  type Agent,
  type Attachable,
  type Attachment,
  BridgeError,
  listAttachments,
  type Message,
} from "@bridge-harness/core/internal";
import { quote } from "@bridge-harness/system";
import * as z from "zod/mini";
import type { PageOptions } from "./attachment-page.ts";
import type { ToolContext, ToolOutput } from "./tool.ts";

/** The schema of a tool's `attach`. */
export const attachArgument: z.ZodMiniOptional<z.ZodMiniArray<z.ZodMiniString>> = z.optional(z.array(z.string()));

/** The files that a tool's `attach` names, if the model may attach them. */
export async function filesToAttach(
  paths: readonly string[] | undefined,
  { agent, remote }: ToolContext,
): Promise<Attachable[] | undefined> {
  if (!paths?.some((path) => path.trim())) return undefined;
  if (!remote) return agent.attachments.vet(paths);
  const cause = "attach names files on the machine that serves these tools, which is not yours";
  throw new BridgeError("NOT_ALLOWED", `${cause}. Nothing was sent; put the text in the message.`);
}

/** One of a message's attachments as a model is shown it: a page of text, an image, or where its bytes are. */
export async function showAttachment(
  agent: Agent,
  message: Message,
  attachment: Attachment,
  options: PageOptions,
): Promise<ToolOutput> {
  return (await import("./attachment-page.ts")).attachmentPage(agent, message, attachment, options);
}

/** Whether `showAttachment` gives its content as text. */
export async function isTextAttachment(agent: Agent, attachment: Attachment): Promise<boolean> {
  return (await import("./attachment-page.ts")).isText(await agent.attachments.path(attachment));
}

export function attachmentNamed({ id, attachments = [] }: Message, typed: string): Attachment {
  const loosely = (name: string): string => name.trim().normalize("NFC").toLowerCase();
  const found =
    attachments.find(({ name }) => name === typed) ??
    attachments.find(({ name }) => loosely(name) === loosely(typed) || quote(name) === `"${typed}"`);
  if (found) return found;
  const others = attachments.length > 0 ? listAttachments(attachments) : "none";
  throw new BridgeError("UNKNOWN_ATTACHMENT", `message ${id} has no attachment ${quote(typed)}. It has ${others}.`);
}
