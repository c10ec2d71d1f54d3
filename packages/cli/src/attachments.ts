import {
  type Agent,
  type Attachable,
  type Attachment,
  type Bridge,
  listAttachments,
  type Message,
  messageOf,
} from "@bridge-harness/core/internal";
import { Option } from "commander";
import { inAgentShell } from "./agent-shell.ts";
import { repeatable } from "./input.ts";

/** With `error` and no `path` if it could not be fetched, which never keeps its message from being read. */
export interface LocalAttachment extends Pick<Attachment, "name" | "bytes"> {
  readonly path?: string;
  readonly error?: string;
}

export function attachOption(): Option {
  return new Option("--attach <path>", "a file, or git:diff for uncommitted work; may be repeated").argParser(
    repeatable,
  );
}

/** A person attaches anything. A host may run this command unasked, so a model gets no further than with its tools. */
export async function filesOf(agent: Agent, paths: readonly string[] = []): Promise<readonly Attachable[]> {
  if (paths.length === 0 || !(await inAgentShell(process.env))) return paths;
  // The shell may have left the agent's folder.
  const own = (await agent.agents({ all: true })).find(({ id }) => id === agent.self.id);
  return agent.attachments.vet(paths, own?.cwd);
}

export async function attachmentsJson(bridge: Bridge, list: readonly Attachment[] = []): Promise<LocalAttachment[]> {
  const local: LocalAttachment[] = [];
  for (const attachment of list) {
    const outcome = await bridge.attachments.path(attachment).then(
      (path) => ({ path }),
      (error: unknown) => ({ error: messageOf(error) }),
    );
    local.push({ name: attachment.name, bytes: attachment.bytes, ...outcome });
  }
  return local;
}

export function attachmentLine({ path, error, ...attachment }: LocalAttachment): string {
  const where = path ?? error;
  return `attached: ${listAttachments([attachment])}${where ? ` ${where}` : ""}`;
}

/** A message whose attachments may have been fetched. */
export type Shown = Omit<Message, "attachments"> & { readonly attachments?: readonly LocalAttachment[] };

export async function fetched(agent: Agent, message: Message): Promise<Shown> {
  return message.attachments ? { ...message, attachments: await attachmentsJson(agent, message.attachments) } : message;
}
