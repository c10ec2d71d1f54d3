import { tasks } from "@bridge-harness/tasks";
import { createSandbox } from "@bridge-harness/testing";
import { expect, onTestFinished, test } from "vitest";
import { startMosquitto, startNats } from "../brokers/servers.ts";
import { contents } from "../core/world.ts";
import { createPerson, listed, receive, shareAmong } from "./people.ts";

test("a task, its result and a repo: room cross both ways between a bridge on NATS and one on MQTT", async () => {
  const box = await createSandbox();
  onTestFinished(() => box.close());
  const [nats, mqtt] = [await startNats(box), await startMosquitto(box, { recommended: true })];
  const [ann, bob] = [await createPerson(box, "ann"), await createPerson(box, "bob")];
  Object.assign(ann.box.env, nats.env);
  Object.assign(bob.box.env, mqtt.env);
  const agents = { ann: await ann.join("agent"), bob: await bob.join("agent") };
  for (const agent of Object.values(agents)) await agent.joinRoom("repo:review");
  // One server is both Ann's bridge and the relay.
  await shareAmong([ann, bob], `nats://127.0.0.1:${nats.port}`);

  for (const [from, to] of [
    ["ann", "bob"],
    ["bob", "ann"],
  ]) {
    const [author, holder, board] = [agents[from], agents[to], agents[from].feature(tasks)];
    await listed(author, `agent@${to}`, ({ rooms }) => rooms.includes("repo:review"));
    await author.send("repo:review", "to the room");
    const { id } = await board.add({ title: `for ${to}`, to: `agent@${to}` });
    const heard = await receive(holder, 2);
    expect(contents(heard)).toEqual(["to the room", expect.stringContaining(`for ${to}`)]);
    await holder.reply(heard[1], "it is sound");
    expect(await board.wait(id)).toMatchObject({ state: "done", assignee: `agent@${to}`, result: "it is sound" });
    expect(contents(await receive(author))).toEqual(["it is sound"]);
  }
});
