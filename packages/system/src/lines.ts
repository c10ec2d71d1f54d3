export interface Line {
  /** Without the space around it. Of a line that is too long, only its two ends. */
  readonly text: string;
  readonly isTooLong: boolean;
}

/** How much is kept of each end of a line that is too long: enough for a caller to find a message's id. */
export const edgeBytes = 1024;

/**
 * The lines of a JSON-lines stream that are not blank. The libraries for this end the stream at a line that is too
 * long, or drop it in silence. This one reports it, holds no more than `mostBytes` of it, and reads on.
 */
export async function* boundedLines(input: AsyncIterable<Buffer>, mostBytes: number): AsyncGenerator<Line> {
  let parts: Buffer[] = [];
  let bytes = 0;

  function add(part: Buffer): void {
    parts.push(part);
    bytes += part.length;
    if (bytes <= mostBytes) return;
    const kept = Buffer.concat(parts);
    parts = [kept.subarray(0, edgeBytes), kept.subarray(-edgeBytes)];
  }

  function* endLine(): Generator<Line> {
    const line = { text: Buffer.concat(parts).toString().trim(), isTooLong: bytes > mostBytes };
    [parts, bytes] = [[], 0];
    if (line.text !== "" || line.isTooLong) yield line;
  }

  for await (const chunk of input) {
    let start = 0;
    for (let end = chunk.indexOf("\n"); end >= 0; end = chunk.indexOf("\n", start)) {
      add(chunk.subarray(start, end));
      yield* endLine();
      start = end + 1;
    }
    add(chunk.subarray(start));
  }
  yield* endLine();
}
