import type { Agent } from "@bridge-harness/core";
import * as z from "zod/mini";

/** The argument by which a list is continued. Each result that needs it says so, which a description would cost more. */
export const offset: z.ZodMiniOptional<z.ZodMiniNumber> = z.optional(z.number());

/** Kept free for what surrounds the items. */
const marginCharacters = 200;

export interface Page {
  readonly items: readonly string[];
  /** A last line that says how to get the rest, or nothing. */
  readonly rest: string;
}

/** As many items from `offset` on as a model is handed at once, and at least one. `taken` is used by other text. */
export function pageOf(all: readonly string[], { limits }: Agent, offset = 0, taken = 0): Page {
  const start = Math.max(0, Math.floor(offset));
  const items: string[] = [];
  let room = limits.handOverCharacters - marginCharacters - taken;
  for (const item of all.slice(start)) {
    room -= item.length + 2;
    if (room < 0 && items.length > 0) break;
    items.push(item);
  }
  const next = start + items.length;
  return { items, rest: next < all.length ? `\n[For ${all.length - next} more, add offset: ${next}.]` : "" };
}

/** The first few items, and how many more there are. */
export function firstFew(items: readonly string[], few: number): string {
  return `${items.slice(0, few).join(", ")}${items.length > few ? ` and ${items.length - few} more` : ""}`;
}
