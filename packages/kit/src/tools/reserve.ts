import { type Agent, type Reservation, reservationDescriber } from "@bridge-harness/core/internal";
import { quote } from "@bridge-harness/system";
import * as z from "zod/mini";
import { describeConflicts } from "../worktrees.ts";
import { refuseIgnored } from "./arguments.ts";
import { firstFew, offset, pageOf } from "./page.ts";
import { defineTool, described, type Tool } from "./tool.ts";

export const defaultMinutes = 30;

export const reserve: Tool = defineTool({
  name: "reserve",
  description: "Warn others that you are editing these paths or globs. It locks nothing. With no paths, list them.",
  input: {
    paths: z.optional(z.array(z.string())),
    reason: z.optional(z.string()),
    minutes: described(z.optional(z.number()), `Default ${defaultMinutes}`),
    release: described(z.optional(z.boolean()), "true: give up these paths, or all of yours"),
    offset,
  },
  async run({ paths, reason, minutes, release, offset }, { agent }) {
    const named = paths?.length ? paths : undefined;
    const terms = { reason, minutes: minutes !== defaultMinutes && minutes };
    if (release) {
      refuseIgnored({ ...terms, offset }, "with release");
      return `Released ${pathsOf(await agent.release(named)) || "nothing"}.`;
    }
    if (named) {
      refuseIgnored({ offset }, "with paths");
      const reserved = await agent.reserve(named, { reason, minutes });
      return [
        `Reserved ${pathsOf(reserved)}. Release them yourself when you have finished editing.`,
        ...describeConflicts(agent, reserved),
      ].join("\n");
    }
    refuseIgnored(terms, "without paths");
    return list(agent, offset);
  },
});

/** The project's reservations, the caller's own first. */
async function list(agent: Agent, offset: number | undefined): Promise<string> {
  await agent.ready();
  const { id, project, cwd } = agent.self;
  const rank = ({ holder }: Reservation): number => Number(holder.id !== id);
  const all = (await agent.reservations(project)).sort((a, b) => rank(a) - rank(b) || a.path.localeCompare(b.path));
  const { items, rest } = pageOf(all.map(reservationDescriber(cwd)), agent, offset);
  return `${items.join("\n")}${rest}` || `Nothing ${all.length > 0 ? "more " : ""}is reserved.`;
}

function pathsOf(reservations: readonly Reservation[]): string {
  return firstFew(
    reservations.map(({ path }) => quote(path)),
    20,
  );
}
