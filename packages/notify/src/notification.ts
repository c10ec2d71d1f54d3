import type { Need } from "@bridge-harness/core";
import type { Target } from "./targets.ts";

/** What a command and a plain URL get, as JSON. */
export interface Notification {
  readonly title: string;
  readonly text: string;
  /** To its need in the kept dashboard. It holds no secret: only a paired browser is let in. */
  readonly link?: string;
  readonly events: readonly (Omit<Need, "kind"> & { readonly kind: Need["kind"] | "test" })[];
}

const mostLines = 5;
/** Five such lines fit in a Discord message, even with every character escaped. */
const longestLine = 180;

export function notificationOf(
  needs: Notification["events"],
  { text: withText, dashboard }: Pick<Target, "text" | "dashboard">,
): Notification {
  const events = needs.map((need) => (withText ? need : { ...need, detail: undefined, dialog: undefined }));
  const counts = new Map<string, number>();
  for (const { summary, detail } of events) {
    const line = [...(detail ? `${summary}: ${detail}` : summary)].slice(0, longestLine).join("");
    counts.set(line, (counts.get(line) ?? 0) + 1);
  }
  const lines = [...counts].slice(0, mostLines).map(([line, count]) => (count > 1 ? `${line} (${count} times)` : line));
  const rest = counts.size > mostLines ? ["There is more: run bridge-harness status."] : [];
  const title = events.length > 1 ? `bridge-harness: ${events.length} things need you` : "bridge-harness";
  // Of several, a dialog is what holds an agent up.
  const first = events.find(({ kind }) => kind === "dialog") ?? events[0];
  const link = dashboard && first && `${dashboard}/#${new URLSearchParams({ need: first.id })}`;
  return { title, text: [...lines, ...rest].join("\n"), link, events };
}
