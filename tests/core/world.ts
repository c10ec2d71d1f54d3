import { fileURLToPath } from "node:url";
import { type ConnectOptions, connect, observe } from "@bridge-harness/kit";
import { createSandbox, until } from "@bridge-harness/testing";
import { onTestFinished } from "vitest";

export const cli = [process.execPath, fileURLToPath(new URL("../../packages/cli/dist/main.js", import.meta.url))];

/** An empty home for one test. Its first client starts the embedded broker. */
export async function createWorld() {
  const box = await createSandbox();
  onTestFinished(() => box.close());
  return {
    box,
    async join(id: string | undefined, options: ConnectOptions = {}) {
      const agent = await connect({ env: box.env, cwd: box.cwd, id, ...options });
      box.defer(() => agent.close());
      return agent;
    },
    observe() {
      const bridge = observe({ env: box.env });
      box.defer(() => bridge.close());
      return bridge;
    },
    run: (args: string[], options: Parameters<typeof box.run>[1] = {}) => box.run([...cli, ...args], options),
  };
}

export const contents = (messages: readonly { content: string }[]) => messages.map(({ content }) => content);

/** Attaches a wake route that records each batch, and leaves receipts and status to the test. */
export function recordWakes(agent, route = {}) {
  const batches = [];
  const waker = agent.wakeWith({ deliver: (batch) => void batches.push(batch), ...route });
  return { waker, batches, nth: (n: number) => until(`wake ${n}`, () => batches[n - 1]) };
}

/** Long enough for a wake that should not happen to have happened. */
export async function settle(agent) {
  await agent.agents();
  await new Promise((resolve) => setTimeout(resolve, 200));
}

export async function entryOf(bridge, name: string) {
  return (await bridge.agents({ all: true })).find((entry) => entry.name === name);
}
