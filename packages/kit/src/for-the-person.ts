import type { Agent, Message } from "@bridge-harness/core";
import { printable } from "@bridge-harness/system";

const shownMessages = 5;
const shownCharacters = 200;

/** A line or two for each message, for a host that does not show mail to its person. It holds no control character. */
export function describeMail(messages: readonly Message[]): string {
  const lines = messages.slice(0, shownMessages).map(({ from, content }) => {
    const start = Array.from(content.slice(0, 4 * shownCharacters).replace(/\s+/g, " "));
    const cut = start.length > shownCharacters ? "…" : "";
    return printable(`Mail from ${from.name}: ${start.slice(0, shownCharacters).join("")}${cut}`);
  });
  const more = messages.length - lines.length;
  return [...lines, ...(more > 0 ? [`and ${more} more`] : [])].join("\n");
}

/** What to tell the person while the loop limit holds this agent's mail. */
export function loopLimitNotice({ self, limits }: Agent): string | undefined {
  if (self.held === 0) return undefined;
  const cause = `mail is held after ${limits.hops} messages with no human prompt`;
  return `bridge-harness: ${cause}. Send a prompt, or run "bridge-harness resume".`;
}
