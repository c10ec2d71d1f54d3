import { writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { addressOf, BridgeError, messageOf } from "@bridge-harness/core/internal";
import { printable } from "@bridge-harness/system";
import { attachmentLine, type Shown } from "./attachments.ts";

/** Resolves once the text has left this process. Control characters are shown, never obeyed. */
export function print(text: string): Promise<void> {
  return write(printable(text));
}

/** JSON escapes the low control characters itself; this adds the others that a terminal obeys. */
export function printJson(value: unknown): Promise<void> {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return write(JSON.stringify(value).replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g, escaped));
}

export function warn(text: string): void {
  console.error(printable(text));
}

export function table(rows: readonly (readonly string[])[]): string {
  const cells = rows.map((row) => row.map((cell) => cell.replace(/\s+/g, " ")));
  const width = (column: number): number => Math.max(...cells.map((row) => row[column]?.length ?? 0));
  const widths = cells[0]?.map((_, column) => width(column)) ?? [];
  return cells
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

export function messageJson(message: Shown): object {
  const { id, from, to, content, timestamp, kind, replyTo, thread, data, attachments } = message;
  const project = to.type === "room" && !to.room.startsWith("repo:") ? to.project : from.project;
  return {
    id,
    from: from.name,
    fromId: from.id,
    to: addressOf(to),
    project,
    folder: from.folder,
    branch: from.branch,
    content,
    timestamp,
    kind,
    replyTo,
    thread,
    data,
    attachments,
  };
}

export function heading({ id, from, to, timestamp, replyTo }: Shown): string {
  const time = new Date(timestamp).toLocaleString("sv");
  return `${time}  ${from.name} → ${addressOf(to)}  ${id}${replyTo ? ` (reply to ${replyTo})` : ""}`.replace(
    /\n/g,
    " ",
  );
}

export function bodyLines({ content, data, attachments = [] }: Shown): string[] {
  return [
    ...content.split(/\r?\n/),
    ...(data === undefined ? [] : [`data: ${JSON.stringify(data)}`]),
    ...attachments.map(attachmentLine),
  ];
}

/** The text is indented, so that no line of it can pass for another message's heading. */
export function messageText(message: Shown): string {
  return [heading(message), ...bodyLines(message).map((line) => `  ${line}`)].join("\n");
}

export function outputFailed(cause: unknown): BridgeError {
  const detail = `cannot write to standard output (${messageOf(cause)}). Mail that was not printed stays unread.`;
  return new BridgeError("OUTPUT_FAILED", detail, { cause });
}

async function write(text: string): Promise<void> {
  // A terminal or a pipe.
  if (process.stdout instanceof Socket) {
    return new Promise((resolve, reject) => {
      process.stdout.write(`${text}\n`, (error) => (error ? reject(error) : resolve()));
    });
  }
  try {
    // On a disk that fills up midway, `process.stdout` reports success for the part that fitted.
    writeFileSync(1, `${text}\n`);
  } catch (error) {
    throw outputFailed(error);
  }
}
