import type { Readable, Writable } from "node:stream";
import { type AnyMessage, RequestError, type Stream } from "@agentclientprotocol/sdk";
import { boundedLines } from "@bridge-harness/system";
import * as z from "zod/mini";

const mostLineBytes = 4 * 1024 * 1024;
const id = z.union([z.string(), z.number(), z.null()]);
// The sidecar sends no requests, so a response is as wrong as any other line.
const request = z.object({
  jsonrpc: z.literal("2.0"),
  id: z.optional(id),
  method: z.string(),
  params: z.optional(z.unknown()),
});

/** The SDK's own framing ends the connection at an oversized line, and drops some malformed ones in silence. */
export function jsonLines(input: Readable, output: Writable): Stream {
  const write = (message: AnyMessage) =>
    new Promise<void>((resolve, reject) => {
      output.write(`${JSON.stringify(message)}\n`, (error) => (error ? reject(error) : resolve()));
    });
  const refuse = (error: RequestError, json?: unknown) =>
    write({ jsonrpc: "2.0", id: z.object({ id }).safeParse(json).data?.id ?? null, error: error.toErrorResponse() });

  async function* messages(): AsyncGenerator<AnyMessage> {
    for await (const { text, isTooLong } of boundedLines(input, mostLineBytes)) {
      if (isTooLong) {
        await refuse(RequestError.invalidRequest(undefined, `a line may hold at most ${mostLineBytes} bytes`));
      } else {
        const json = parse(text);
        const { data } = request.safeParse(json);
        if (data) yield data;
        else if (json === undefined) await refuse(RequestError.parseError(undefined, "the line is not JSON"));
        else await refuse(RequestError.invalidRequest(undefined, "the line is not a JSON-RPC 2.0 request"), json);
      }
    }
  }

  const source = messages();
  return {
    writable: new WritableStream({ write }),
    readable: new ReadableStream({
      async pull(controller) {
        const next = await source.next();
        if (next.done) controller.close();
        else controller.enqueue(next.value);
      },
    }),
  };
}

function parse(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
