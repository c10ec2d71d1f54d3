import { tasks } from "@bridge-harness/tasks";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, test } from "vitest";
import { cli, createWorld } from "../core/world.ts";
import { gitIn } from "../repositories/git.ts";

/** An editor that starts the server in `cwd` and offers no roots. Gives a function that calls a tool. */
async function editor(box, cwd) {
  const client = new Client({ name: "editor", version: "0" });
  await client.connect(new StdioClientTransport({ command: cli[0], args: [cli[1], "mcp"], env: box.env, cwd }));
  box.defer(() => client.close());
  return async (name, input) => (await client.callTool({ name, arguments: input })).content[0].text;
}

test("the task tool works outside a git repository, as a server's first call", async () => {
  const { box } = await createWorld();
  const call = await editor(box, box.cwd);
  expect(await call("task", { action: "list" })).toBe("The board is empty.");
  expect(await call("task", { action: "take", id: "t9" })).toMatch(/^UNKNOWN_TASK/);
});

test("the server passes the arguments that clients add to every tool, and refuses others", async () => {
  const { box } = await createWorld();
  const call = await editor(box, box.cwd);
  const added = { wait_for_previous: true, i: "Looking", random_string: "dummy" };
  expect(await call("task", { action: "list", ...added })).toBe("The board is empty.");
  expect(await call("task", { action: "list", state: "open" })).toMatch(/^INVALID_INPUT/);
});

test("an agent with no repository of its own gets the board of the project that it moves to", async () => {
  const { box, join } = await createWorld();
  const ann = await join("ann", { cwd: gitIn(box).init("acme/shop") });
  await ann.feature(tasks).add({ title: "Add the /orders route" });
  const call = await editor(box, "/");
  await call("use_bridge", { bridge: "Shop" });
  expect(await call("task", { action: "list" })).toContain("Add the /orders route");
  await call("use_bridge", { bridge: "elsewhere" });
  expect(await call("task", { action: "list" })).toBe("The board is empty.");

  const named = await join("named", { cwd: "/", project: "shop" });
  expect(await named.feature(tasks).list()).toHaveLength(1);
  const visitor = await join("visitor", { cwd: gitIn(box).init("acme/blog"), project: "shop" });
  expect(await visitor.feature(tasks).list()).toEqual([]);
});
