import { join } from "node:path";
import { continueConversation } from "@bridge-harness/connect/internal";
import { callTool, createAgent } from "@bridge-harness/kit";
import { expect, test } from "vitest";
import { contents, createWorld, recordWakes } from "./world.ts";

test.for(['{"limits": {"hops": 7,,}}', '{"limits": {"hops": "seven"}}'])(
  "an agent that started under %s joins by itself once that is mended, as who it was",
  async (typo) => {
    const world = await createWorld();
    const { env, cwd } = world.box;
    const settings = join(world.box.bridgeHome, "settings.json");
    const earlier = await world.join(undefined, { host: "tiny", conversation: "first" });
    const { id } = earlier.self;
    await earlier.close();
    continueConversation(env, "tiny", "first", "cleared");
    await (await world.join("ann")).send(`id:${id}`, "waiting");

    await world.box.write(settings, typo);
    const named = { ...env, BRIDGE_DISPLAY_NAME: "bob" };
    const agent = createAgent({ env: named, cwd, host: "tiny", conversation: "cleared", limits: { unreadDays: 9 } });
    world.box.defer(() => agent.close());
    const wakes = recordWakes(agent);
    expect((await callTool("list_agents", {}, { agent })).text).toMatch(/INVALID_SETTINGS.*settings\.json/);

    await world.box.write(settings, { limits: { hops: 7 } });
    expect(contents((await wakes.nth(1)).messages)).toEqual(["waiting"]);
    expect(agent.self).toMatchObject({ id, name: "bob" });
    expect(agent.limits).toMatchObject({ hops: 7, unreadDays: 9 });
  },
);
