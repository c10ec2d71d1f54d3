/** Codex cuts the middle out of a longer tool output, if it does not know the model. */
const partBytes = 9000;
const continues = "\n[Continues in the next output.]";

/** A batch as tool outputs that Codex leaves whole. The last one holds the frame's closing tag. */
export function partsOf(text: string): string[] {
  const lastLines = text.lastIndexOf("\n</peer-");
  const parts: string[] = [];
  let start = 0;
  while (Buffer.byteLength(text.slice(start)) > partBytes && start < lastLines) {
    const { read } = new TextEncoder().encodeInto(text.slice(start, lastLines), new Uint8Array(partBytes));
    parts.push(text.slice(start, start + read) + continues);
    start += read;
  }
  return [...parts, text.slice(start)];
}

export function isLastPart(output: unknown): output is string {
  return typeof output === "string" && !output.endsWith(continues);
}
