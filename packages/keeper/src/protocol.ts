// What the keeper is asked over its socket, and what it answers.
import * as z from "zod/mini";
import type { Variables } from "./environment.ts";
import { type Row, rowSchema } from "./table.ts";

/** `watch` is the caller's way to its bridge and its targets. The keeper watches that for as long as the caller stays. */
export type Request =
  | {
      readonly op: "attend";
      readonly watch: Variables;
      /** Environments for rows, by name. One is taken only where the keeper has none, unless it is `asked` for. */
      readonly supplies: Readonly<Record<string, Variables>>;
      /** These replace what the keeper has, and what is failing is tried at once. */
      readonly asked?: boolean;
    }
  | {
      readonly op: "keep";
      readonly watch: Variables;
      readonly row: Row;
      readonly env: Variables;
      readonly restart?: boolean;
    }
  | { readonly op: "drop"; readonly name: string }
  /** These rows, by name, have a new module. Each is started again as soon as the keeper has its keys. */
  | { readonly op: "renew"; readonly modules: Readonly<Record<string, string>> }
  /** It ends, and what it keeps runs on for the next keeper. */
  | { readonly op: "leave" }
  | { readonly op: "status" };

export interface KeptStatus {
  readonly name: string;
  readonly title: string;
  /** `waiting` is for a key, and `failing` between tries. `stopped` means that no keeper runs. */
  readonly state: "running" | "failing" | "waiting" | "stopped";
  readonly pid?: number;
  readonly version?: string;
  /** The names of the keys without which it cannot be started, or started again. */
  readonly missingKeys: readonly string[];
  readonly problem?: string;
  readonly remedy?: string;
}

export interface KeeperStatus {
  readonly pid: number;
  readonly version: string;
  readonly processes: readonly KeptStatus[];
}

const variables = z.record(z.string(), z.string());
const maybeText = z.optional(z.string());

export const requestSchema: z.ZodMiniType<Request> = z.discriminatedUnion("op", [
  z.object({
    op: z.literal("attend"),
    watch: variables,
    supplies: z.record(z.string(), variables),
    asked: z.optional(z.boolean()),
  }),
  z.object({
    op: z.literal("keep"),
    watch: variables,
    row: rowSchema,
    env: variables,
    restart: z.optional(z.boolean()),
  }),
  z.object({ op: z.literal("renew"), modules: variables }),
  z.object({ op: z.literal("leave") }),
  z.object({ op: z.literal("drop"), name: z.string() }),
  z.object({ op: z.literal("status") }),
]);

export const statusSchema: z.ZodMiniType<KeeperStatus> = z.object({
  pid: z.int(),
  version: z.string(),
  processes: z.array(
    z.object({
      name: z.string(),
      title: z.string(),
      state: z.enum(["running", "failing", "waiting", "stopped"]),
      pid: z.optional(z.int()),
      version: maybeText,
      missingKeys: z.array(z.string()),
      problem: maybeText,
      remedy: maybeText,
    }),
  ),
});
