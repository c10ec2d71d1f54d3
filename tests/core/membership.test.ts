import { Membership } from "@bridge-harness/kit";
import { expect, test } from "vitest";
import { createWorld } from "./world.ts";

async function hosts() {
  const { box } = await createWorld();
  return (conversation?: string) => {
    const membership = new Membership({ env: box.env, cwd: box.cwd, host: "tiny", conversation });
    box.defer(() => membership.leave());
    return membership;
  };
}

async function idOf(agent) {
  await agent.ready();
  return agent.self.id;
}

test("a cleared conversation continues the agent, also when it is resumed in a later run", async () => {
  const start = await hosts();
  const first = start("one");
  const agent = first.join();
  const id = await idOf(agent);
  first.continueIn("two");
  first.continueIn("three");
  expect(await first.resume("two")).toBe(agent);
  await first.leave();
  expect(first.agent).toBeUndefined();
  expect(await idOf(await start().resume("three"))).toBe(id);
});

test("resuming another conversation switches to its agent, and the one before goes offline", async () => {
  const membership = (await hosts())("one");
  const id = await idOf(membership.join());
  const other = await membership.resume("other");
  expect(await idOf(other)).not.toBe(id);
  expect(membership.has("one")).toBe(false);
  expect((await other.agents()).find((entry) => entry.id === id).status).toBe("offline");
  expect(await idOf(await membership.resume("one"))).toBe(id);
});

test("of two resumes at once the later counts, and no agent is left behind", async () => {
  const membership = (await hosts())("one");
  await idOf(membership.join());
  const [, last] = await Promise.all([membership.resume("two"), membership.resume("three")]);
  expect([membership.agent, membership.has("three")]).toEqual([last, true]);
  const id = await idOf(last);
  const online = async () => (await last.agents()).filter(({ status }) => status !== "offline").map(({ id }) => id);
  await expect.poll(online).toEqual([id]);
});
