import * as z from "zod/mini";
import { Table } from "../protocol/table.ts";
import type { Need } from "./need.ts";

/** A need that a feature has found, such as a failed task. It stands until the feature removes it or it expires. */
export interface Flag extends Need {
  readonly key: string;
  /** Only this person is shown it. Default: everyone. */
  readonly person?: string;
  /** The part of the home that raised it. */
  readonly source?: string;
  readonly expiresAt: number;
}

/** By key. */
export const flags: Table<Flag> = new Table(
  "flag",
  z.object({
    kind: z.enum(["failed-task", "stuck-task", "review", "landing", "held-mail", "stuck-mail", "stopped"]),
    key: z.string().check(z.minLength(1)),
    person: z.optional(z.string()),
    source: z.optional(z.string()),
    id: z.string(),
    agent: z.object({ id: z.string(), name: z.string() }),
    about: z.optional(z.string()),
    repository: z.optional(z.string()),
    since: z.number(),
    summary: z.string(),
    detail: z.optional(z.string()),
    remedy: z.string(),
    expiresAt: z.number(),
  }),
);
