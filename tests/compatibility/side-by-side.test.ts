import { describe, expect, test } from "vitest";
import { brokers } from "../brokers/servers.ts";
import { contents, createWorld, entryOf } from "../core/world.ts";
import { released, today } from "./released.ts";
import { releases } from "./releases.mjs";

const text = "Zwei Zeilen,\nein NUL \0 und 😀";

// Whoever comes first starts the embedded daemon, or makes the streams and records on NATS and MQTT.
const settings = releases.flatMap((release) =>
  brokers.flatMap((broker) => ["the release", "today's code"].map((opener) => ({ release, broker, opener }))),
);

describe.each(settings)("$release.version beside today's on $broker.name, opened by $opener", (setting) => {
  /** `ann` and `bob` are of different versions. Each test goes both ways. */
  async function meet() {
    const old = await released(setting.release);
    const [first, second] = setting.opener === "the release" ? [old, today] : [today, old];
    const { box } = await createWorld();
    const server = await setting.broker.start(box);
    const ann = { build: first, agent: await first.join(box, "ann") };
    const bob = { build: second, agent: await second.join(box, "bob") };
    if (setting.broker.name === "embedded") {
      const daemon = await server.pid();
      expect(box.processes().find(({ pid }) => pid === daemon).command).toContain(first.root);
    }
    return {
      box,
      bothWays: [
        [ann, bob],
        [bob, ann],
      ],
    };
  }

  test("direct mail arrives whole, and its sender sees it stored, delivered and answered", async () => {
    const { bothWays } = await meet();
    for (const [{ agent: sender }, { agent: reader }] of bothWays) {
      const events = [];
      await sender.follow((event) => events.push(event));
      const { message, recipients } = await sender.send(reader.self.name, text, { data: { left: ["tax"] } });
      const state = async () => (await sender.deliveries([message]))[0].state;
      expect(recipients).toMatchObject([{ id: reader.self.id, online: true, stored: true }]);
      expect(await entryOf(sender, reader.self.name)).toMatchObject({ status: "idle", unread: 1 });
      expect(await state()).toBe("stored");

      const mail = await reader.read({ waitMs: 30_000 });
      expect(mail).toMatchObject([
        { id: message.id, from: { id: sender.self.id }, content: text, data: { left: ["tax"] } },
      ]);
      await expect.poll(state).toBe("delivered");
      await expect
        .poll(() => events)
        .toContainEqual(expect.objectContaining({ kind: "receipt", state: "delivered", messages: [message.id] }));

      await reader.reply(mail[0], "Got it.");
      expect(await sender.read({ waitMs: 30_000 })).toMatchObject([{ content: "Got it.", replyTo: message.id }]);
      await expect.poll(state).toBe("answered");
      expect(contents((await reader.history({ thread: message.id })).messages)).toEqual([text, "Got it."]);
    }
  });

  test("a room holds both, and carries short and long mail whole", async () => {
    const { bothWays } = await meet();
    for (const [{ agent }] of bothWays) await agent.joinRoom("review");
    for (const [{ agent: sender }, { agent: reader }] of bothWays) {
      expect((await sender.whoIsIn("review")).map(({ name }) => name).sort()).toEqual(["ann", "bob"]);
      for (const content of [text, "long ".repeat(20_000)]) {
        const { message } = await sender.send("room:review", content);
        expect(await reader.read({ waitMs: 30_000 })).toMatchObject([{ content, to: { room: "review" } }]);
        await expect
          .poll(() => sender.deliveries([message]))
          .toMatchObject([{ state: "delivered", deliveredTo: [reader.self.id] }]);
      }
      expect(await entryOf(reader, sender.self.name)).toMatchObject({ unread: 0 });
    }
  });

  test("a question wakes the other, whose answer ends the wait", async () => {
    const { bothWays } = await meet();
    for (const [{ agent: asker }, { agent: answerer }] of bothWays) {
      const stop = answerer.listen((message) => answerer.reply(message, `${message.kind}: ${message.content}`));
      expect(await asker.ask(answerer.self.name, "Ready?", { timeoutMs: 30_000 })).toMatchObject({
        outcome: "answered",
        answer: { from: { id: answerer.self.id }, content: "question: Ready?" },
      });
      await expect.poll(() => entryOf(asker, answerer.self.name)).toMatchObject({ unread: 0 });
      stop();
    }
  });

  test("an agent that comes back as the other version has the mail that a command sent meanwhile", async () => {
    const { box, bothWays } = await meet();
    for (const [{ build: before, agent }, { build: after }] of bothWays) {
      const { id } = agent.self;
      await agent.joinRoom("review");
      await agent.close();
      expect(await before.run(box, ["send", "--to", id, "While you were out."])).toMatchObject({ code: 0 });
      const back = await after.join(box, id);
      expect(back.self).toMatchObject({ id, name: id, rooms: ["lobby", "review"] });
      expect(contents(await back.read({ waitMs: 30_000 }))).toEqual(["While you were out."]);
    }
  });
});
