import type { Agent } from "@bridge-harness/core";
import { printable } from "@bridge-harness/system";
import { type Context, tag } from "./host.ts";

/** Mail that wakes the host is gone sooner, so it neither flashes in the footer nor waits for a redraw. */
const settleMs = 100;

function lineFor({ self, connection }: Agent): string {
  if (!connection.connected) return connection.problem ?? "connecting";
  const unread = self.unread > 0 && `${self.unread} unread`;
  return [self.name, unread, unread && self.reason].filter(Boolean).join(" · ");
}

/** Keeps the agent's name, its unread mail and why that waits in the host's footer, until the result is called. */
export function showStatus(agent: Agent, { ui }: Context): () => void {
  let shown: string | undefined;
  let timer: NodeJS.Timeout | undefined;
  function show(): void {
    timer = undefined;
    const line = printable(`bridge: ${lineFor(agent)}`);
    if (line !== shown) ui.setStatus(tag, line);
    shown = line;
  }
  show();
  const stop = agent.onChange(() => {
    timer ??= setTimeout(show, settleMs).unref();
  });
  return () => {
    stop();
    clearTimeout(timer);
  };
}
