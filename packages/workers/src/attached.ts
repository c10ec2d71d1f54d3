import { type Agent, type Batch, BridgeError, messageOf } from "@bridge-harness/core";
import type { TurnTool } from "@bridge-harness/headless";
import { showAttachment } from "@bridge-harness/kit/internal";

/** Of all the attachments in one prompt. */
const mostBytes = 100_000;

/**
 * A batch's text, and after it that of its attachments. A host runs a worker without the bridge's tools, and may not
 * let it read outside the project.
 */
export async function withAttachments(agent: Agent, { text, messages }: Batch): Promise<string> {
  const files = messages.flatMap((message) =>
    (message.attachments ?? []).map((attachment) => ({ message, attachment })),
  );
  const pages = [text];
  let room = mostBytes;
  // The smallest go first, and leave what they do not need to the others.
  for (const { message, attachment } of files.sort((a, b) => a.attachment.bytes - b.attachment.bytes)) {
    const pageBytes = Math.floor(room / (files.length + 1 - pages.length));
    const page = await showAttachment(agent, message, attachment, { pageBytes }).catch((error: unknown) => ({
      text: `[bridge-harness] ${messageOf(error)}`,
    }));
    pages.push(page.text);
    room -= Math.min(pageBytes, attachment.bytes);
  }
  return pages.join("\n\n");
}

/** A worker's mail is acknowledged only after its turn, so its `read` takes none. */
export function onlyForAttachments(read: TurnTool): TurnTool {
  const text = { type: "string" };
  return {
    name: read.name,
    description: "Open a message's attachment: an image, or its text from offset on.",
    inputSchema: {
      type: "object",
      properties: { id: text, attachment: text, offset: { type: "number" } },
      required: ["id", "attachment"],
    },
    async call(input, ...rest) {
      if (input instanceof Object && "attachment" in input && input.attachment) return read.call(input, ...rest);
      throw new BridgeError("INVALID_INPUT", "give id and attachment. A worker is handed its mail one turn at a time.");
    },
  };
}
