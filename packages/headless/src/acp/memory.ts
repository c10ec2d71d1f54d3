import { createHash } from "node:crypto";
import { BridgeError } from "@bridge-harness/system";
import * as z from "zod/mini";
import type { Turn } from "../backend.ts";

/** A conversation's resume state. */
export interface Memory {
  readonly session: string;
  /** Agents file a session under its folder. */
  readonly cwd: string;
  /** The digest of the system prompt that the model was last given. */
  readonly briefed?: string;
  /** What the session has cost so far. */
  readonly dollars?: number;
}

const memory = z.object({
  session: z.string(),
  cwd: z.string(),
  briefed: z.optional(z.string()),
  dollars: z.optional(z.number()),
});
const retoldCharacters = 50_000;

/** Undefined if the turn starts a session: it is the first, or a change of level has moved it to another folder. */
export function memoryOf({ conversation }: Turn, cwd: string): Memory | undefined {
  if (conversation?.state === undefined) return undefined;
  try {
    const found = memory.parse(JSON.parse(conversation.state));
    return found.cwd === cwd ? found : undefined;
  } catch (cause) {
    const remedy = "Run `bridge-harness worker update NAME --reset`";
    throw new BridgeError("INVALID_STATE", `the conversation's resume state is damaged. ${remedy}.`, { cause });
  }
}

export function briefingOf({ system = "" }: Turn): string {
  return createHash("sha256").update(system).digest("hex").slice(0, 16);
}

/** Few agents take a system prompt, so it goes before the first prompt, and before the next one when it changes. */
export function promptOf(turn: Turn, before: Memory | undefined): string {
  const system = before?.briefed === briefingOf(turn) ? undefined : turn.system;
  const earlier = (before ? [] : (turn.conversation?.recent ?? []))
    .map(({ prompt, answer }) => `${prompt}\n\nYou answered: ${answer}`)
    .join("\n\n")
    .slice(-retoldCharacters);
  const retold = earlier && `This is how your conversation has gone so far:\n\n${earlier}\n\nIt goes on here:`;
  // A slash at the start would run a command of the agent's.
  return [system, retold, turn.prompt]
    .filter(Boolean)
    .join("\n\n")
    .replace(/^\s*\//, "\\/");
}
