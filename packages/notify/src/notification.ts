import type { Need } from "@bridge-harness/core";

/** What a command and a plain URL get, as JSON. */
export interface Notification {
  readonly title: string;
  readonly text: string;
  readonly events: readonly (Omit<Need, "kind"> & { readonly kind: Need["kind"] | "test" })[];
}

const mostLines = 5;
/** Five such lines fit in a Discord message, even with every character escaped. */
const longestLine = 180;

export function notificationOf(needs: Notification["events"], withText: boolean): Notification {
  const events = needs.map((need) => (withText ? need : { ...need, detail: undefined }));
  const counts = new Map<string, number>();
  for (const { summary, detail } of events) {
    const line = [...(detail ? `${summary}: ${detail}` : summary)].slice(0, longestLine).join("");
    counts.set(line, (counts.get(line) ?? 0) + 1);
  }
  const lines = [...counts].slice(0, mostLines).map(([line, count]) => (count > 1 ? `${line} (${count} times)` : line));
  const rest = counts.size > mostLines ? ["There is more: run bridge-harness status."] : [];
  const title = events.length > 1 ? `bridge-harness: ${events.length} things need you` : "bridge-harness";
  return { title, text: [...lines, ...rest].join("\n"), events };
}
