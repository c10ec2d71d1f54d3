import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { continueConversation } from "@bridge-harness/connect/internal";
import { expect, test } from "vitest";
import { contents, createWorld, entryOf } from "./world.ts";

test("keeps id, name, project, rooms and mail for a conversation, also after the host cleared it", async () => {
  const world = await createWorld();
  const ann = await world.join("ann");
  const first = await world.join(undefined, { host: "pi", conversation: "one" });
  expect(first.self.name).toMatch(/^pi-[a-z]+$/);
  await first.setName("Auth Reviewer");
  await first.joinRoom("#Review");
  await first.useProject("Other Project");
  await first.close();
  await ann.send("@Auth Reviewer", "while away");

  continueConversation(world.box.env, "pi", "one", "two");
  const again = await world.join(undefined, { host: "pi", conversation: "two" });
  const { id } = first.self;
  expect(again.self).toMatchObject({ id, name: "auth-reviewer", project: "Other Project", rooms: ["lobby", "review"] });
  expect(contents(await again.read())).toEqual(["while away"]);
  expect((await world.join(undefined, { host: "pi", conversation: "three" })).self.id).not.toBe(id);
});

test("gives a second live process that asks for an id its own, and tells it", async () => {
  const world = await createWorld();
  const [parent, child] = [await world.join("bob"), await world.join("bob")];
  expect(child.self).toMatchObject({ id: expect.stringMatching(/^bob-\w{4}$/), name: "bob-2" });
  expect(child.takeNotices().join()).toContain('Another live process has the id "bob"');
  await child.send("bob", "for the parent");
  expect(await child.read()).toEqual([]);
  expect(contents(await parent.read())).toEqual(["for the parent"]);
});

test("lets a live agent take an offline one's name, while queued mail stays with the id", async () => {
  const world = await createWorld();
  const [ann, old] = [await world.join("ann"), await world.join("old", { name: "bob" })];
  await expect(ann.setName("bob")).rejects.toThrow(/NAME_TAKEN/);
  await expect(ann.setName("old")).rejects.toThrow(/NAME_TAKEN/);
  await old.close();
  await ann.send("bob", "before");
  const young = await world.join("young", { name: "bob" });
  await ann.send("bob", "after");
  expect((await ann.agents()).map(({ name }) => name)).toEqual(["ann", "bob", "old"]);
  const back = await world.join("old");
  expect([back.self.name, contents(await back.read())]).toEqual(["bob-2", ["before"]]);
  expect(contents(await young.read())).toEqual(["after"]);
});

test("keeps the id and the old name working after set_name", async () => {
  const world = await createWorld();
  const [ann, bob] = [await world.join("ann"), await world.join("b1", { name: "bob" })];
  await bob.setName("robert");
  for (const to of ["b1", "bob", "robert", "id:b1"]) expect((await ann.send(to, to)).recipients[0].name).toBe("robert");
  expect(await bob.read()).toHaveLength(4);
});

test("takes a host's name for its one online agent, this project first", async () => {
  const world = await createWorld();
  await mkdir(join(world.box.cwd, ".git"));
  const ann = await world.join("ann", { host: "pi" });
  await world.join("far", { host: "pi", project: "elsewhere" });
  await world.join("cc", { host: "claude-code" });
  const resolved = async (to) => (await ann.send(to, "hi")).recipients[0].id;
  expect([await resolved("agent:pi"), await resolved("claude")]).toEqual(["far", "cc"]);
  await world.join("near", { host: "pi" });
  expect(await resolved("agent:pi")).toBe("near");
  await world.join("next", { host: "pi" });
  await expect(resolved("pi")).rejects.toThrow(/AMBIGUOUS_RECIPIENT.*"near", "next"/);
});

test("names the project after the git worktree, whatever its folder is called", async () => {
  const world = await createWorld();
  const root = join(world.box.cwd, "My App v1.2 (é) #+*");
  await mkdir(join(root, ".git"), { recursive: true });
  await mkdir(join(root, "src"));
  const [ann, bob] = [await world.join("ann", { cwd: root }), await world.join("bob", { cwd: join(root, "src") })];
  const outsider = await world.join("cy");
  expect(bob.self.project).toBe("My App v1.2 (é) #+*");
  await ann.send("*", "hello");
  expect([await ann.read(), await bob.read(), await outsider.read()].map(contents)).toEqual([[], ["hello"], []]);
});

test("expires unread mail, tells its sender without waking it, and retires an agent that stays away", async () => {
  const world = await createWorld();
  const limits = { unreadDays: 2 / 86_400 };
  const [ann, bob] = [await world.join("ann", { limits }), await world.join("bob", { limits })];
  await bob.joinRoom("review");
  await bob.close();
  const { message } = await ann.send("bob", "too late");
  const [notice] = await ann.read({ waitMs: 30_000 });
  expect(notice).toMatchObject({ kind: "notice", wake: false, content: expect.stringContaining(message.id) });
  expect((await ann.deliveries([message]))[0].state).toBe("expired");
  await expect.poll(() => entryOf(ann, "bob")).toBeUndefined();
  await expect(ann.send("bob", "hi")).rejects.toThrow(/UNKNOWN_RECIPIENT/);
  await expect(ann.send("room:review", "hi")).rejects.toThrow(/UNKNOWN_ROOM/);
});

test("does not hand an online agent mail that has expired", async () => {
  const world = await createWorld();
  const [ann, bob] = [await world.join("ann", { limits: { unreadDays: 1e-8 } }), await world.join("bob")];
  const { message } = await ann.send("bob", "stale");
  await expect.poll(() => Date.now()).toBeGreaterThan(message.expiresAt);
  expect(await bob.read()).toEqual([]);
  expect((await ann.read({ waitMs: 30_000 }))[0].content).toContain("expired unread");
});

test("does not move an agent when a command speaks under its id from elsewhere", async () => {
  const world = await createWorld();
  await (await world.join("bob", { host: "pi" })).close();
  const voice = await world.join("bob", { sendOnly: true, project: "elsewhere" });
  expect((await voice.send("*", "hello")).message.to.project).toBe("elsewhere");
  expect(await entryOf(voice, "bob")).toMatchObject({ host: "pi", project: "project", status: "offline" });
});

test("does not leave doctor's own agent on the roster", async () => {
  const world = await createWorld();
  expect((await world.run(["doctor"])).stdout).toContain("stored, received and acknowledged");
  expect(await world.observe().agents()).toEqual([]);
});

test("sends to a name's new holder, and knows that one has left, even in the middle of a stream", async () => {
  const world = await createWorld();
  const [ann, one, two] = [await world.join("ann"), await world.join("one", { name: "bob" }), await world.join("two")];
  let streaming = true;
  const stream = (async () => {
    while (streaming) await ann.send("bob", "stream");
  })();
  const reached = async () => (await ann.send("bob", "now")).recipients[0];
  for (const [from, to] of [
    [one, two],
    [two, one],
    [one, two],
  ]) {
    await from.setName(`was-${from.self.id}`);
    await to.setName("bob");
    expect((await reached()).id).toBe(to.self.id);
  }
  await two.close();
  expect((await reached()).online).toBe(false);
  streaming = false;
  await stream;
});
