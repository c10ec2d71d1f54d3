import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { expect, test } from "vitest";
import { contents, createWorld } from "../core/world.ts";
import { freePort, startNats } from "./servers.ts";

async function inAccount(limits, permissions = "{}") {
  const world = await createWorld();
  const user = `{ user: ann, password: secret, permissions: ${permissions} }`;
  const server = await startNats(world.box, {
    config: `accounts { team { jetstream { ${limits} }, users: [${user}] } }`,
  });
  Object.assign(world.box.env, server.env, { BRIDGE_USER: "ann", BRIDGE_PASSWORD: "secret" });
  return { ...world, server };
}

test.each(["max_file: 512MB, max_bytes_required: true", "max_file: 512MB", "max_bytes_required: true"])(
  "works in an account with %s, when the first clients come at once",
  async (limits) => {
    const world = await inAccount(limits);
    const [ann, bob] = await Promise.all(["ann", "bob", "cy", "di"].map((id) => world.join(id)));
    await ann.send("bob", "hello");
    expect(contents(await bob.read({ waitMs: 30_000 }))).toEqual(["hello"]);
    expect((await bob.retention()).historyBytes).toBe(limits.includes("512") ? 128 * 1024 ** 2 : 1024 ** 3);
  },
);

test("names the limit when storage runs out, drops no mail, and goes on once it is read", async () => {
  const world = await inAccount("max_file: 8MB, max_bytes_required: true");
  const ann = await world.join("ann");
  await (await world.join("bob")).close();
  const text = (n) => `${n}`.repeat(400_000);
  for (const n of [1, 2, 3, 4]) await ann.send("bob", text(n));
  await expect(ann.send("bob", text(5))).rejects.toThrow(/BROKER_REFUSED.*max_bytes/);
  await expect(ann.retention({ historyBytes: 1e9 })).rejects.toThrow(/BROKER_REFUSED.*max_file/);
  const bob = await world.join("bob");
  expect(contents(await bob.read()).map((content) => content[0])).toEqual(["1", "2", "3", "4"]);
  await expect.poll(() => ann.send("bob", text(6))).toBeDefined();
});

test("refuses long broadcasts to offline agents before they take the room that joining needs", async () => {
  const world = await inAccount("max_file: 64MB, max_bytes_required: true");
  const ann = await world.join("ann");
  for (const id of ["bob", "cy"]) await (await world.join(id)).close();
  const broadcast = () => ann.send("*", "x".repeat(400_000));
  for (const _ of [1, 2]) await broadcast();
  await expect(broadcast()).rejects.toThrow(/MESSAGE_TOO_LARGE.*bridge-records is half full.*forget/);
  await world.join("newcomer");
  for (const id of ["bob", "cy"]) await ann.forget(id);
  await broadcast();
});

test("lets a person in to make room when the whole account is full", async () => {
  const world = await inAccount("max_file: 4MB");
  await world.observe().ready();
  const nats = await connect({ servers: `127.0.0.1:${world.server.port}`, user: "ann", pass: "secret" });
  world.box.defer(() => nats.close());
  const manager = await jetstreamManager(nats);
  await manager.streams.add({ name: "other", subjects: ["other"] });
  for (const size of [100_000, 1000, 1]) {
    while (
      await manager
        .jetstream()
        .publish("other", "x".repeat(size))
        .catch(() => false)
    );
  }
  await expect(world.join("ann")).rejects.toThrow(/BROKER_REFUSED.*max_file/);
  expect(await world.observe().retention({ historyDays: 1 })).toMatchObject({ historyDays: 1 });
});

test("names the limit when consumers run out, and those that are online go on", async () => {
  const world = await inAccount("max_consumers: 2");
  const [ann, bob] = [await world.join("ann"), await world.join("bob")];
  await expect(world.join("cy")).rejects.toThrow(/BROKER_REFUSED.*max_consumers/);
  await ann.send("bob", "hello");
  expect(contents(await bob.read({ waitMs: 30_000 }))).toEqual(["hello"]);
});

test("needs leave to ask about the account only where that demands sizes", async () => {
  const denied = '{ publish: { deny: ["$JS.API.INFO"] } }';
  expect((await (await inAccount("max_file: 4GB", denied)).join("ann")).self.id).toBe("ann");
  await expect((await inAccount("max_bytes_required: true", denied)).join("ann")).rejects.toThrow("$JS.API.INFO");
});

test("reaches the hub's JetStream through a leaf node, by a domain that `broker use` saves", async () => {
  const { box, join, run } = await createWorld();
  const port = await freePort();
  const hub = await startNats(box, { domain: "hub", config: `leafnodes { listen: "127.0.0.1:${port}" }` });
  const remotes = `leafnodes { remotes: [{ url: "nats://127.0.0.1:${port}" }] }`;
  const leaf = await startNats(box, { domain: "leaf", config: remotes });
  const ann = await join("ann", { env: { ...box.env, ...hub.env } });
  const use = (domain) => run(["broker", "use", leaf.env.BRIDGE_URL], { env: { BRIDGE_NATS_DOMAIN: domain } });
  expect((await use("hbu")).stderr).toContain("in the domain hbu (BRIDGE_NATS_DOMAIN)");
  expect((await use("a.b")).stderr).toContain("BRIDGE_NATS_DOMAIN takes one name");
  await expect.poll(() => use("hub")).toMatchObject({ code: 0 });

  const bob = await join("bob");
  await bob.send("ann", "from the leaf");
  expect((await ann.send("bob", "from the hub")).recipients).toMatchObject([{ online: true }]);
  expect(contents(await ann.read({ waitMs: 30_000 }))).toEqual(["from the leaf"]);
  expect(contents(await bob.read({ waitMs: 30_000 }))).toEqual(["from the hub"]);
  await expect(bob.setName("ann")).rejects.toMatchObject({ code: "NAME_TAKEN" });
  const nats = await connect({ servers: `127.0.0.1:${leaf.port}` });
  box.defer(() => nats.close());
  expect(await (await jetstreamManager(nats)).streams.names().next()).toEqual([]);
});
