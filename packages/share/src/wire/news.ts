import type { Status } from "@bridge-harness/core";
import * as z from "zod/mini";

/** What a person has decided about a member's mail. */
export type Standing = "held" | "allowed" | "refused";

export interface Named {
  readonly id: string;
  readonly name: string;
  readonly host: string;
}

/** All that colleagues learn of an agent. */
export interface Listed extends Named {
  readonly status: Status | "offline";
  readonly wakeable: boolean;
  readonly branch?: string;
  /** Of the repository's rooms, without `repo:`. */
  readonly rooms: readonly string[];
}

/** What one member tells another of the present. A higher version replaces it. */
export interface News {
  readonly version: number;
  /** The recipient's, with the sender. */
  readonly standing: Standing;
  readonly agents: readonly Listed[];
}

export const mostAgents = 50;
export const mostRooms = 32;

export const label: z.ZodMiniType<string> = z.string().check(z.minLength(1), z.maxLength(255));
export const named: z.ZodMiniType<Named> = z.object({ id: label, name: label, host: label });

export const news: z.ZodMiniType<News> = z.object({
  version: z.int(),
  standing: z.enum(["held", "allowed", "refused"]),
  agents: z
    .array(
      z.object({
        id: label,
        name: label,
        host: label,
        status: z.catch(z.enum(["idle", "busy", "waiting", "offline"]), "busy"),
        wakeable: z.boolean(),
        branch: z.optional(label),
        rooms: z.array(label).check(z.maxLength(mostRooms)),
      }),
    )
    .check(z.maxLength(mostAgents)),
});

/** A member's word for something, cut down to what cannot pass for an address, another member or a sentence. */
export function tamed(claimed: string, longest: number): string {
  const plain = claimed.normalize("NFKC").replace(/[^\p{L}\p{M}\p{N}._/-]+/gu, "-");
  return plain.slice(0, longest).replace(/\p{Cs}$/u, "") || "-";
}
