import { PassThrough } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";
import { within } from "@bridge-harness/system";
import * as z from "zod/mini";
import { type Program, type ProgramExit, runProgram } from "../program.ts";

export interface Listener {
  update(params: unknown): void;
  permission(request: acp.RequestPermissionRequest): Promise<acp.RequestPermissionResponse>;
}

export interface Connection {
  readonly agent: acp.ClientContext;
  /** Gives the program a moment to save its conversation, and then ends it and all that it started. */
  close(): Promise<ProgramExit>;
}

const graceMs = 3000;
const jsonRpc = z.object({ jsonrpc: z.literal("2.0") });
const message = z.custom<acp.AnyMessage>((value) => jsonRpc.safeParse(value).success);

/**
 * Starts the program. Open requests reject once it has ended, and `close` rejects if it could not start.
 * The SDK's own framing would answer each line of noise with an error, and keep none of it for ours.
 */
export function connectTo(program: Pick<Program, "command" | "args" | "cwd" | "env">, listener: Listener): Connection {
  const input = new PassThrough();
  const received = new TransformStream<acp.AnyMessage, acp.AnyMessage>();
  const receiver = received.writable.getWriter();
  const stop = new AbortController();
  const exited = runProgram({
    ...program,
    input,
    signal: new AbortController().signal,
    stop: stop.signal,
    onLine(line) {
      const found = messageIn(line);
      // It fails only after the connection has closed, when nothing waits for a message.
      if (found) void Promise.allSettled([receiver.write(found)]);
    },
  });
  const over = Promise.allSettled([exited]).then(() => Promise.allSettled([receiver.close()]));

  const { session } = acp.methods.client;
  const connection = acp
    .client({ name: "bridge-harness" })
    .onNotification(session.update, z.unknown(), ({ params }) => listener.update(params))
    .onRequest(session.requestPermission, ({ params }) => listener.permission(params))
    .connect({
      readable: received.readable,
      writable: new WritableStream({ write: (sent) => void input.write(`${JSON.stringify(sent)}\n`) }),
    });

  return {
    agent: connection.agent,
    async close() {
      connection.close();
      input.end();
      await within(graceMs, over);
      stop.abort();
      return exited;
    },
  };
}

/** Noise with no line end of its own comes before a message on the same line. */
function messageIn(line: string): acp.AnyMessage | undefined {
  try {
    return message.safeParse(JSON.parse(line.slice(Math.max(line.search(/\{\s*"/), 0)))).data;
  } catch {
    return undefined;
  }
}
