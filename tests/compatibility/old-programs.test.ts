import { daemonStatus } from "@bridge-harness/broker-ws/internal";
import { describe, expect, test } from "vitest";
import { brokers } from "../brokers/servers.ts";
import { contents, createWorld } from "../core/world.ts";
import { released, today } from "./released.ts";
import { releases } from "./releases.mjs";

describe.each(releases)("a program of $version", (release) => {
  test.for(brokers)("on $name leaves its mail whole, and is then refused with the upgrade step", async (broker) => {
    const [world, old] = [await createWorld(), await released(release)];
    await broker.start(world.box);
    const [ann, bob] = [await old.join(world.box, "ann"), await old.join(world.box, "bob")];
    await ann.send("bob", "from before");
    await Promise.all([ann.close(), bob.close()]);

    // The embedded broker's daemon is still the release's, and makes way by itself.
    expect(contents(await (await world.join("bob")).read())).toEqual(["from before"]);
    const { code, stderr } = await old.run(world.box, ["send", "--to", "bob", "from the release"]);
    expect([code === 0, stderr]).toEqual([false, expect.stringMatching(/UNSUPPORTED_VERSION.*upgrade/is)]);
    expect(contents((await world.observe().history()).messages)).toEqual(["from before"]);
  });

  test("keeps its daemon while it is connected, and today's command says how to upgrade", async () => {
    const [{ box }, old] = [await createWorld(), await released(release)];
    await old.join(box, "ann");
    const { pid } = await daemonStatus(box.bridgeHome);
    expect((await today.run(box, ["agents"])).stderr).toMatch(/UNSUPPORTED_VERSION.*`bridge-harness upgrade`/);
    expect(await daemonStatus(box.bridgeHome)).toMatchObject({ pid, wire: 1 });
  });

  test("cannot start its daemon on a home that today's has opened", async () => {
    const [{ box }, old] = [await createWorld(), await released(release)];
    for (const args of [["agents"], ["broker", "stop"]]) expect(await today.run(box, args)).toMatchObject({ code: 0 });
    expect((await old.run(box, ["agents"])).stderr).toMatch(/UNSUPPORTED_VERSION.*Upgrade this one/);
  });
});
