import { fileURLToPath } from "node:url";
import { observe } from "@bridge-harness/kit";
import {
  callBridge,
  hosts,
  type ModelRequest,
  prepareHost,
  type RunningHost,
  type Sandbox,
  startHost,
  startModel,
  until,
} from "@bridge-harness/testing";
import { expect } from "vitest";

export const cli = [process.execPath, fileURLToPath(new URL("../../packages/cli/dist/main.js", import.meta.url))];

const rows = { "claude-code": hosts.claude, codex: hosts.codex, gemini: hosts.gemini, pi: hosts.pi };
const apis = { "claude-code": "anthropic", codex: "openai-responses", gemini: "gemini", pi: "openai-chat" };

/**
 * Sets up and starts real hosts, gives the first on the route one prompt, and checks that each then wakes the next
 * with no further key press. A model that reads `baton-N` sends `baton-N+1` to the next host on the route.
 */
export async function passBaton(box: Sandbox, route: (keyof typeof rows)[]): Promise<void> {
  const batonOf = ({ tools, fresh }: ModelRequest) => (tools.length > 0 ? /baton-(\d+)/.exec(fresh)?.[1] : undefined);
  const model = await startModel((request) => {
    const next = Number(batonOf(request)) + 1;
    const host = route[next];
    return host
      ? callBridge(request, "send", { to: `agent:${host}`, message: `baton-${next}`, expect_reply: false })
      : "Done.";
  });
  box.defer(() => model.close());

  const names = [...new Set(route)];
  for (const name of names) await prepareHost(box, rows[name], model);
  expect(await box.run([...cli, "setup", ...names])).toMatchObject({ code: 0 });
  const terminals: RunningHost[] = [];
  for (const name of names) terminals.push(await startHost(box, rows[name]));

  const bridge = observe({ env: box.env });
  box.defer(() => bridge.close());
  const settled = () =>
    until(
      async () => `all to be idle: ${JSON.stringify(await bridge.agents())}`,
      async () => {
        const idle = (await bridge.agents()).filter((a) => a.status === "idle" && a.wakeable && a.unread === 0);
        return names.every((name) => idle.some(({ host }) => host === name));
      },
    );

  await settled();
  await terminals[0]?.submit("Pass on baton-0.");
  await model.requested((request) => batonOf(request) === `${route.length - 1}`);
  await settled();
  const heard = model.requests.filter(batonOf).map((request) => [batonOf(request), request.api]);
  expect(heard).toEqual(route.map((host, step) => [`${step}`, apis[host]]));
}
