import { describeReservation, quote, type Reservation } from "@bridge-harness/core";
import * as z from "zod/mini";
import { defineTool, described, type Tool } from "./tool.ts";

export const reserve: Tool = defineTool({
  name: "reserve",
  description:
    "Reserve files, folders or globs before you edit, so that others keep off. With no paths, list reservations.",
  input: {
    paths: z.optional(z.array(z.string())),
    reason: z.optional(z.string()),
    minutes: described(z.optional(z.number()), "Default 30"),
    release: described(z.optional(z.boolean()), "true: give up these paths, or all of yours"),
  },
  async run({ paths, reason, minutes, release }, { agent }) {
    const named = paths?.length ? paths : undefined;
    if (release) return `Released ${pathsOf(await agent.release(named)) || "nothing"}.`;
    if (named)
      return `Reserved ${pathsOf(await agent.reserve(named, { reason, minutes }))}. Release them when you are done.`;
    await agent.ready();
    return (await agent.reservations(agent.self.project)).map(describeReservation).join("\n") || "Nothing is reserved.";
  },
});

function pathsOf(reservations: readonly Reservation[]): string {
  return reservations.map(({ path }) => quote(path)).join(", ");
}
