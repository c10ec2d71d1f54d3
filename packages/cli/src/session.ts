import type { Agent, Bridge } from "@bridge-harness/core";
import { type ConnectOptions, connectPerson, observe } from "@bridge-harness/kit";
import { warn } from "./output.ts";

/** Runs a command as the person at the terminal. */
export async function asPerson(options: ConnectOptions, work: (agent: Agent) => Promise<void>): Promise<void> {
  const agent = await connectPerson(options);
  const tell = (): void => agent.takeNotices().forEach(warn);
  tell();
  agent.onChange(tell);
  await work(agent).finally(() => agent.close());
}

/** Runs a command that needs no identity. */
export async function observing(work: (bridge: Bridge) => Promise<void>): Promise<void> {
  const bridge = observe();
  await work(bridge).finally(() => bridge.close());
}
