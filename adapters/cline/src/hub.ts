import { join } from "node:path";
import * as z from "zod/mini";
import { dataFolder, readJson } from "./host.ts";

const discovery = z.object({ url: z.string(), authToken: z.string(), pid: z.number() });
const reply = z.object({ kind: z.literal("reply"), envelope: z.object({ payload: z.optional(z.unknown()) }) });
const found = z.object({
  session: z.object({
    participants: z.array(z.object({ clientId: z.string() })),
    metadata: z.object({ interactive: z.optional(z.boolean()) }),
  }),
});
const patienceMs = 10_000;

/** Cline's shared daemon. Once it is up, it runs every terminal's sessions, and keeps them after the terminal has gone. */
export class Hub {
  readonly #address: z.infer<typeof discovery>;
  readonly #sessionId: string;

  /** Undefined if this process is not the hub. */
  static around(env: NodeJS.ProcessEnv, sessionId: string): Hub | undefined {
    const file = env.CLINE_HUB_DISCOVERY_PATH || join(dataFolder(env), "locks", "hub", "production.json");
    const address = readJson(file, discovery);
    return address?.pid === process.pid ? new Hub(address, sessionId) : undefined;
  }

  private constructor(address: { url: string; authToken: string; pid: number }, sessionId: string) {
    this.#address = address;
    this.#sessionId = sessionId;
  }

  /** The client that has this session on a person's screen, if there is one. */
  async viewer(): Promise<string | undefined> {
    const { session } = found.safeParse(await this.#ask("session.get")).data ?? {};
    // A session that began outside the hub loses `interactive` at the end of its first turn there.
    return session?.metadata.interactive === false ? undefined : session?.participants[0]?.clientId;
  }

  async abort(): Promise<void> {
    await this.#ask("run.abort");
  }

  #ask(command: string): Promise<unknown> {
    const { url, authToken } = this.#address;
    const envelope = { version: "v1", command, requestId: command, sessionId: this.#sessionId, payload: {} };
    const socket = new WebSocket(url, [`cline-hub-auth.${authToken}`]);
    const timer = setTimeout(() => socket.close(), patienceMs);
    return new Promise((resolve, reject) => {
      socket.onopen = () => socket.send(JSON.stringify({ kind: "command", envelope }));
      socket.onclose = () => reject(new Error("Cline's hub does not answer"));
      socket.onmessage = ({ data }) => {
        const answer = reply.safeParse(JSON.parse(String(data))).data;
        if (answer) resolve(answer.envelope.payload);
      };
    }).finally(() => {
      clearTimeout(timer);
      socket.close();
    });
  }
}

/** Cline runs on Bun, which has it. */
declare const WebSocket: new (
  url: string,
  protocols: string[],
) => {
  onopen(): void;
  onclose(): void;
  onmessage(event: { data: unknown }): void;
  send(text: string): void;
  close(): void;
};
