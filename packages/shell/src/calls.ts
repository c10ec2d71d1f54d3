import type { Socket } from "node:net";
import {
  type Asked,
  type AskedOfOne,
  type AskOptions,
  attachmentSchema,
  type Batch,
  type DenyRule,
  type Message,
  type Self,
  type SendOptions,
  type Sent,
} from "@bridge-harness/core/internal";
import split from "split2";
import * as z from "zod/mini";

/** JSON writes `Infinity` as null. */
const amount = z.optional(
  z.pipe(
    z.nullable(z.number()),
    z.transform((value) => value ?? Infinity),
  ),
);
const sendOptions = {
  replyTo: z.optional(z.string()),
  wake: z.optional(z.union([z.boolean(), z.readonly(z.array(z.string()))])),
  expectReply: z.optional(z.union([z.boolean(), z.literal("auto")])),
  data: z.optional(z.unknown()),
  attach: z.optional(z.readonly(z.array(attachmentSchema))),
  project: z.optional(z.string()),
  spawnTask: z.optional(z.boolean()),
};
const askOptions = z.object({ ...sendOptions, timeoutMs: amount, alone: z.optional(z.boolean()) });
const letter = { to: z.string(), content: z.string() };

/**
 * What a command asks of its agent's process, one call to a connection. After a result with a batch, the command
 * sends one more line to confirm it, and gets one back. Hanging up cancels the call and puts the batch back.
 */
export type Call =
  | { readonly method: "who" }
  | { readonly method: "rules" }
  /** After the answer, the connection carries MCP. */
  | { readonly method: "mcp" }
  | { readonly method: "take"; readonly options: { readonly waitMs?: number; readonly characters?: number } }
  | ({ readonly content: string } & (
      | { readonly method: "send"; readonly to: string; readonly options: SendOptions }
      | { readonly method: "ask"; readonly to: string; readonly options: Asking }
      | { readonly method: "ask-several"; readonly to: readonly string[]; readonly options: Asking }
    ));

type Asking = Omit<AskOptions, "signal"> & { readonly alone?: boolean };

export interface Result {
  readonly error?: { readonly code: string; readonly detail: string };
  readonly self?: Self;
  /** The `BRIDGE_AGENT_ID` that the host was started with, and that its shells therefore have. */
  readonly inheritedId?: string;
  readonly rules?: readonly DenyRule[];
  readonly sent?: Sent;
  readonly asked?: Asked;
  readonly several?: readonly AskedOfOne[];
  readonly batch?: Pick<Batch, "id" | "text" | "messages">;
}

/** A result whose batch can be confirmed. */
export type Outcome = Result & { readonly batch?: Batch };

export const call: z.ZodMiniType<Call> = z.discriminatedUnion("method", [
  z.object({ method: z.literal("who") }),
  z.object({ method: z.literal("rules") }),
  z.object({ method: z.literal("mcp") }),
  z.object({ method: z.literal("send"), ...letter, options: z.object(sendOptions) }),
  z.object({ method: z.literal("take"), options: z.object({ waitMs: amount, characters: amount }) }),
  z.object({ method: z.literal("ask"), ...letter, options: askOptions }),
  z.object({ method: z.literal("ask-several"), ...letter, to: z.readonly(z.array(z.string())), options: askOptions }),
]);

/** The agent's process has already parsed these, and only its user can reach its socket. */
const parsed = <T>(): z.ZodMiniCustom<T, T> => z.custom<T>((value) => typeof value === "object" && value !== null);

export const result: z.ZodMiniType<Result> = z.object({
  error: z.optional(z.object({ code: z.string(), detail: z.string() })),
  self: z.optional(parsed<Self>()),
  inheritedId: z.optional(z.string()),
  rules: z.optional(z.readonly(z.array(parsed<DenyRule>()))),
  sent: z.optional(parsed<Sent>()),
  asked: z.optional(parsed<Asked>()),
  several: z.optional(z.readonly(z.array(parsed<AskedOfOne>()))),
  batch: z.optional(z.object({ id: z.string(), text: z.string(), messages: z.readonly(z.array(parsed<Message>())) })),
});

export interface Line {
  say(value: unknown): void;
  /** Undefined once the other end has hung up. */
  hear(): Promise<unknown>;
}

export function lineOn(socket: Socket): Line {
  const lines = socket.pipe(split());
  const next = lines[Symbol.asyncIterator]();
  socket.on("error", () => socket.destroy()).on("close", () => lines.end());
  return {
    say: (value) => void socket.write(`${JSON.stringify(value)}\n`),
    async hear() {
      const { done, value } = await next.next();
      return done ? undefined : JSON.parse(value);
    },
  };
}
