import { once } from "node:events";
import { connect } from "node:net";
import { join } from "node:path";
import { BridgeError } from "@bridge-harness/kit";
import WebSocket from "ws";
import * as z from "zod/mini";
import manifest from "../package.json" with { type: "json" };

const Frame = z.object({
  id: z.optional(z.unknown()),
  method: z.optional(z.string()),
  params: z.optional(z.unknown()),
  result: z.optional(z.unknown()),
  error: z.optional(z.object({ code: z.number(), message: z.string() })),
});
type Frame = z.infer<typeof Frame>;

const patienceMs = 60_000;
const methodNotFound = -32601;

/** A JSON-RPC client of Codex's app-server. Subscribing to a thread keeps it loaded after it is closed. */
export class Daemon {
  onNotification: (method: string, params: unknown) => void = () => {};
  onRequest: (id: unknown, method: string, params: unknown) => void = () => {};
  onClose: () => void = () => {};
  readonly #codexHome: string;
  readonly #socket: WebSocket;
  readonly #waiting = new Map<unknown, (answer: Frame) => void>();
  #lastId = 0;

  private constructor(codexHome: string) {
    const path = join(codexHome, "app-server-control", "app-server-control.sock");
    this.#codexHome = codexHome;
    this.#socket = new WebSocket("ws://localhost/", {
      createConnection: () => connect(path).unref(),
      perMessageDeflate: false,
      handshakeTimeout: patienceMs,
    });
    this.#socket.on("message", (data) => {
      const frame = Frame.safeParse(JSON.parse(String(data))).data;
      if (frame?.method && frame.id !== undefined) this.onRequest(frame.id, frame.method, frame.params);
      else if (frame?.method) this.onNotification(frame.method, frame.params);
      else if (frame) this.#waiting.get(frame.id)?.(frame);
    });
    this.#socket.on("error", () => this.#socket.terminate());
    this.#socket.on("close", () => {
      for (const settle of this.#waiting.values()) settle({ error: { code: 0, message: "the connection closed" } });
      this.onClose();
    });
  }

  static async connect(codexHome: string): Promise<Daemon> {
    const daemon = new Daemon(codexHome);
    await once(daemon.#socket, "open");
    const clientInfo = { name: "bridge-harness", version: manifest.version };
    await daemon.call("initialize", { clientInfo, capabilities: { experimentalApi: true } }, z.unknown());
    daemon.#socket.send(JSON.stringify({ method: "initialized" }));
    return daemon;
  }

  async call<T>(method: string, params: object, schema: z.ZodMiniType<T>): Promise<T> {
    const id = ++this.#lastId;
    const { result, error } = await new Promise<Frame>((resolve) => {
      const fail = (message: string): void => settle({ error: { code: 0, message } });
      const timer = setTimeout(fail, patienceMs, "no answer came").unref();
      const settle = (answer: Frame): void => {
        clearTimeout(timer);
        this.#waiting.delete(id);
        resolve(answer);
      };
      this.#waiting.set(id, settle);
      this.#socket.send(JSON.stringify({ id, method, params }), (failure) => failure && fail(failure.message));
    });
    const parsed = schema.safeParse(result);
    if (!error && parsed.success) return parsed.data;
    const cause = error?.message ?? "its answer has an unknown form";
    const code = error?.code === methodNotFound ? "NOT_SUPPORTED" : "HOST_FAILED";
    throw new BridgeError(code, `Codex's daemon failed at ${method}: ${cause}.`);
  }

  respond(id: unknown, result: object): void {
    this.#socket.send(JSON.stringify({ id, result }));
  }

  /** A second connection to the same daemon. */
  another(): Promise<Daemon> {
    return Daemon.connect(this.#codexHome);
  }

  close(): void {
    this.#socket.terminate();
  }
}
