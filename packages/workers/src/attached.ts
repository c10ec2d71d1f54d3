import { type Agent, type Batch, messageOf } from "@bridge-harness/core";
import { isTextAttachment, showAttachment } from "@bridge-harness/kit/internal";
import { quote } from "@bridge-harness/system";

/** Of all the attachments in one prompt. */
const mostBytes = 100_000;

export interface Prompt {
  readonly text: string;
  /** Why the worker could not read all that it is asked about. */
  readonly lack?: string;
}

/** A batch's text, and after it the start of each attachment. With `canPage`, the worker has a tool for the rest. */
export async function withAttachments(agent: Agent, { text, messages }: Batch, canPage: boolean): Promise<Prompt> {
  const files = messages.flatMap((message) =>
    (message.attachments ?? []).map((attachment) => ({ message, attachment })),
  );
  const pages = [text];
  let room = mostBytes;
  let lack: string | undefined;
  // The smallest go first, and leave what they do not need to the others.
  for (const { message, attachment } of files.sort((a, b) => a.attachment.bytes - b.attachment.bytes)) {
    const pageBytes = Math.floor(room / (files.length + 1 - pages.length));
    const isAsked = message === messages.at(-1);
    if (isAsked && attachment.bytes > pageBytes && !canPage) {
      lack ??= `this worker has no tools, so it can read only ${mostBytes} bytes of attachments. Send less, or give it read permissions.`;
    }
    const show = async () => {
      if (isAsked && !canPage && !(await isTextAttachment(agent, attachment))) {
        lack ??= `this worker has no tools, so it can read only text, and ${quote(attachment.name)} is none.`;
      }
      return showAttachment(agent, message, attachment, { pageBytes });
    };
    const page = await show().catch((error: unknown) => {
      if (isAsked && message.parts?.tasks) lack ??= messageOf(error);
      return { text: `[bridge-harness] ${messageOf(error)}` };
    });
    pages.push(page.text);
    room -= Math.min(pageBytes, attachment.bytes);
  }
  return { text: pages.join("\n\n"), lack };
}
