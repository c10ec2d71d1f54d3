import * as z from "zod/mini";
import type { Sender } from "../protocol/message.ts";
import { Table } from "../protocol/table.ts";

/** What an agent was told at its start: its role, its teammates and the person's instructions. */
export interface Briefing {
  readonly from: Sender;
  readonly content: string;
}

const text = z.string().check(z.minLength(1));

/** By agent. It goes when the agent is retired. */
export const briefings: Table<Briefing> = new Table(
  "briefing",
  z.object({ from: z.object({ id: text, name: text, host: text, project: text }), content: text }),
);
