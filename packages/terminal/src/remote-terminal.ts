import { createServer, type IncomingMessage, request } from "node:http";
import { json, text } from "node:stream/consumers";
import { BridgeError, messageOf } from "@bridge-harness/core";
import { connectLocal, listenLocal } from "@bridge-harness/system/sockets";
import * as z from "zod/mini";
import type { HostTerminal } from "./terminal.ts";

/** Names the socket on which `wrap` offers its PTY to the adapter inside. */
export const socketVariable = "BRIDGE_TERMINAL";

const screenSchema = z.object({ title: z.string(), lines: z.array(z.string()), acceptsKeys: z.boolean() });

export interface TerminalSocket {
  readonly path: string;
  /** Starts answering for a terminal whose program has this pid. */
  serve(terminal: HostTerminal, pid: number): void;
  close(): Promise<void>;
}

/** Listens for this user alone. */
export async function openTerminalSocket(): Promise<TerminalSocket> {
  const server = createServer();
  const listener = await listenLocal(server);
  return {
    path: listener.address,
    serve(terminal, pid) {
      async function answer(call: IncomingMessage): Promise<unknown> {
        if (call.url === "/v1/pid") return pid;
        if (call.url === "/v1/look") return terminal.look();
        if (call.url === "/v1/paste") return terminal.paste(await text(call));
        if (call.url === "/v1/enter") return terminal.pressEnter();
        if (call.url === "/v1/escape") return terminal.pressEscape();
        if (call.url === "/v1/digit") return terminal.pressDigit(Number(await text(call)));
        if (call.url === "/v1/backspace") return terminal.pressBackspace(Number(await text(call)));
        throw new Error("it is older than this adapter");
      }
      server.on("request", (call, response) => {
        answer(call).then(
          (result) => response.end(JSON.stringify(result ?? null)),
          (error: unknown) => response.writeHead(500).end(messageOf(error)),
        );
      });
    },
    async close() {
      listener.close();
      server.closeAllConnections();
    },
  };
}

/** The PTY behind a socket, and the pid of the program in it. */
export async function remoteTerminal(address: string): Promise<{ terminal: HostTerminal; pid: number }> {
  async function call(name: string, body?: string): Promise<unknown> {
    try {
      const socket = await connectLocal(address);
      const options = { createConnection: () => socket, path: `/v1/${name}`, method: "POST" };
      const response = await new Promise<IncomingMessage>((resolve, reject) => {
        request(options, resolve).on("error", reject).end(body);
      });
      if (response.statusCode !== 200) throw new Error(await text(response));
      return await json(response);
    } catch (cause) {
      const detail = `bridge-harness wrap did not answer: ${messageOf(cause)}. Start it again.`;
      throw new BridgeError("TERMINAL_FAILED", detail, { cause });
    }
  }
  const terminal: HostTerminal = {
    look: async () => screenSchema.parse(await call("look")),
    paste: async (pasted) => void (await call("paste", pasted)),
    pressEnter: async () => void (await call("enter")),
    pressEscape: async () => void (await call("escape")),
    pressDigit: async (digit) => void (await call("digit", String(digit))),
    pressBackspace: async (times) => void (await call("backspace", String(times))),
  };
  return { terminal, pid: z.number().parse(await call("pid")) };
}
