import { fileURLToPath } from "node:url";
import { observe } from "@bridge-harness/kit";
import {
  callBridge,
  createSandbox,
  hosts,
  type ModelRequest,
  prepareHost,
  type RunningHost,
  type Sandbox,
  type ScriptedModel,
  startHost,
  startModel,
  until,
} from "@bridge-harness/testing";
import { expect } from "vitest";

export const cli = [process.execPath, fileURLToPath(new URL("../../packages/cli/dist/main.js", import.meta.url))];

/** Sets the hosts up on one account, and gives each the variables that its terminal alone is to have. */
async function setUp(account: Sandbox, names: string[], model: ScriptedModel) {
  const places = [];
  for (const name of names) {
    const box = { ...account, env: { ...account.env } };
    await prepareHost(box, hosts[name], model);
    places.push({ name, account, env: box.env });
  }
  expect(await account.run([...cli, "setup", ...names.map((name) => hosts[name].command)])).toMatchObject({ code: 0 });
  return places;
}

/**
 * Sets up and starts real hosts, gives the first on the route one prompt, and checks that each then wakes the next
 * with no further key press. A model that reads `baton-N` sends `baton-N+1` to the next host on the route.
 */
export async function passBaton(box: Sandbox, route: string[]): Promise<void> {
  const ids = new Map<string, string>();
  const batonOf = ({ tools, fresh }: ModelRequest) => (tools.length > 0 ? /baton-(\d+)/.exec(fresh)?.[1] : undefined);
  const model = await startModel((request) => {
    const next = Number(batonOf(request)) + 1;
    const id = ids.get(route[next]);
    return id
      ? callBridge(request, "send", { to: `id:${id}`, message: `baton-${next}`, expect_reply: false })
      : "Done.";
  });
  box.defer(() => model.close());

  const names = [...new Set(route)];
  // Two versions of a host have one command, so the later one gets an account of its own.
  const later = names.filter((name) => names.find((other) => hosts[other].command === hosts[name].command) !== name);
  const places = await setUp(
    box,
    names.filter((name) => !later.includes(name)),
    model,
  );
  for (const name of later) {
    const account = await createSandbox();
    box.defer(() => account.close());
    places.push(...(await setUp(account, [name], model)));
  }

  const bridge = observe({ env: box.env });
  box.defer(() => bridge.close());
  const terminals: RunningHost[] = [];
  for (const { name, account, env } of places) {
    const options = { cwd: box.cwd, env: { ...env, BRIDGE_HOME: box.bridgeHome } };
    const terminal = await startHost(account, hosts[name], options);
    const { id } = await until(
      async () => `${name} to join. Its screen:\n${await terminal.screen()}`,
      async () => (await bridge.agents()).find(({ id }) => ![...ids.values()].includes(id)),
    );
    if (hosts[name].needsFirstPrompt) await terminal.submit("Wait for your peers.");
    ids.set(name, id);
    terminals.push(terminal);
  }

  const settled = () =>
    until(
      async () => `all to be idle: ${JSON.stringify(await bridge.agents())}`,
      async () => (await bridge.agents()).every((a) => a.status === "idle" && a.wakeable && a.unread === 0),
    );
  await settled();
  await terminals[0].submit("Pass on baton-0.");
  for (const [step, name] of route.entries()) {
    await until(`${name} to get baton-${step}`, () => model.requests.some((request) => batonOf(request) === `${step}`));
  }
  await settled();

  expect(model.requests.flatMap((request) => batonOf(request) ?? [])).toEqual(route.map((_, step) => `${step}`));
  const { messages } = await bridge.history();
  const senders = Object.fromEntries(messages.map(({ content, from }) => [content, from.id]));
  expect(senders).toEqual(
    Object.fromEntries(route.slice(0, -1).map((name, step) => [`baton-${step + 1}`, ids.get(name)])),
  );
  expect(await bridge.agents()).toHaveLength(names.length);
}
