import { boundedLines, edgeBytes } from "@bridge-harness/system";
import { ErrorCode, type JSONRPCMessage, JSONRPCMessageSchema } from "@modelcontextprotocol/sdk/types.js";

const longestLine = 10 * 1024 * 1024;

/** A line of input: a message, or the error that answers it. */
export type Line = { readonly message: JSONRPCMessage } | { readonly refusal: JSONRPCMessage };

/** One JSON-RPC message a line. The SDK's reader closes for good at a line that is too long; this one reads on. */
export async function* readLines(input: AsyncIterable<Buffer>): AsyncGenerator<Line> {
  const tooLong = `MESSAGE_TOO_LARGE: a request has at most ${longestLine} bytes. Put long text in a file, and attach that.`;
  for await (const { text, isTooLong } of boundedLines(input, longestLine)) {
    yield isTooLong ? refuse(text, ErrorCode.InvalidRequest, tooLong) : parse(text);
  }
}

function parse(text: string): Line {
  try {
    return { message: JSONRPCMessageSchema.parse(JSON.parse(text)) };
  } catch (error) {
    return error instanceof SyntaxError
      ? refuse(text, ErrorCode.ParseError, "INVALID_INPUT: a line is not JSON. Write one whole message a line.")
      : refuse(text, ErrorCode.InvalidRequest, "INVALID_INPUT: a line is not a JSON-RPC 2.0 message.");
  }
}

// Clients write the id before `params` or after it. An "id" inside `params` matches neither pattern.
const idField = String.raw`\s*"id"\s*:\s*(?:(-?\d{1,15})|"([^"\\]*)")\s*`;
const otherField = String.raw`\s*"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*`;
const idFirst = new RegExp(`^\\{(?:${otherField},)*${idField}[,}]`);
const idLast = new RegExp(`,${idField}(?:,${otherField})*\\}$`);

function refuse(text: string, code: ErrorCode, message: string): Line {
  const [, number, string] = idFirst.exec(text.slice(0, edgeBytes)) ?? idLast.exec(text.slice(-edgeBytes)) ?? [];
  return { refusal: { jsonrpc: "2.0", id: number === undefined ? string : Number(number), error: { code, message } } };
}
