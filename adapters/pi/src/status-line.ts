import { type Agent, printable } from "@bridge-harness/core";
import { type Context, tag } from "./host.ts";

function lineFor({ self, connection }: Agent): string {
  if (!connection.connected) return connection.problem ?? "connecting";
  const unread = self.unread > 0 && `${self.unread} unread`;
  return [self.name, unread, unread && self.reason].filter(Boolean).join(" · ");
}

/** Keeps the agent's name, its unread mail and what holds that back in the host's footer. Returns what stops it. */
export function showStatus(agent: Agent, { ui }: Context): () => void {
  let shown: string | undefined;
  function show(): void {
    const line = printable(`bridge: ${lineFor(agent)}`);
    if (line !== shown) ui.setStatus(tag, line);
    shown = line;
  }
  show();
  return agent.onChange(show);
}
