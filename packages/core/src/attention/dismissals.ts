import * as z from "zod/mini";
import { Table } from "../protocol/table.ts";

/** That a person wants to hear no more of one need. */
export interface Dismissal {
  readonly person: string;
  readonly need: string;
  readonly expiresAt: number;
}

/** By person and need. */
export const dismissals: Table<Dismissal> = new Table(
  "dismissed",
  z.object({ person: z.string().check(z.minLength(1)), need: z.string().check(z.minLength(1)), expiresAt: z.number() }),
);
