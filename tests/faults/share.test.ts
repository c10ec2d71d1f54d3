import { createSandbox, until } from "@bridge-harness/testing";
import { expect, onTestFinished, test } from "vitest";
import { withRepeats } from "../repeats.ts";
import { createPerson, listed, relays, shareAmong } from "../share/people.ts";

const perRound = 20;

test.each(withRepeats(relays.slice(0, 1), relays.slice(1)))(
  "three members lose and double nothing as links and $name are killed",
  async (row) => {
    const box = await createSandbox();
    onTestFinished(() => box.close());
    const relay = await row.start(box);
    const people = [await createPerson(box, "ann"), await createPerson(box, "bob"), await createPerson(box, "cy")];
    const agents = await Promise.all(people.map((person) => person.join("agent")));
    const heard = agents.map((agent) => {
      const messages = [];
      agent.listen((message) => message.kind === "message" && messages.push(message));
      return messages;
    });
    await shareAmong(people, `${row.scheme}://127.0.0.1:${relay.port}`, row.env);
    const othersOf = (index: number) => people.filter((_, other) => other !== index).map(({ name }) => name);
    for (const [index, agent] of agents.entries()) {
      for (const name of othersOf(index))
        await listed(agent, `agent@${name}`, (it) => it.wakeable && it.rooms.length > 0);
    }

    const killLink = (person) => process.kill(person.links()[0].pid, "SIGKILL");
    const faults = [
      () => killLink(people[0]),
      () => killLink(people[1]),
      () => relay.kill("SIGKILL").then(relay.restart),
    ];
    let count = 0;
    for (const fault of faults) {
      for (let n = 0; n < perRound; n++, count++) {
        // Every third goes to the room, so its order among direct mail is checked too.
        const streams = agents.map(async (agent, index) => {
          for (const to of count % 3 === 0 ? ["repo:*"] : othersOf(index).map((name) => `agent@${name}`)) {
            await agent.send(to, `${count}`);
          }
        });
        await Promise.all(streams);
        if (n === perRound / 2) await fault();
      }
      // Nobody starts a link by hand: the agents do.
      await until(
        () => `${2 * count} each, not ${heard.map(({ length }) => length)}: ${people.map((each) => each.linkLog())}`,
        () => heard.every(({ length }) => length >= 2 * count),
      );
    }
    const expected = Array.from({ length: count }, (_, n) => `${n}`);
    for (const [index, messages] of heard.entries()) {
      for (const name of othersOf(index)) {
        expect(messages.filter(({ origin }) => origin.name === name).map(({ content }) => content)).toEqual(expected);
      }
    }
  },
);

test("mail waits for a colleague whose machine is off, and their next agent starts the link", async () => {
  const box = await createSandbox();
  onTestFinished(() => box.close());
  const [row] = relays;
  const relay = await row.start(box);
  const [ann, bob] = [await createPerson(box, "ann"), await createPerson(box, "bob")];
  const [writer, before] = [await ann.join("writer"), await bob.join("reviewer")];
  await shareAmong([ann, bob], `ws://127.0.0.1:${relay.port}`, row.env);
  await listed(writer, "reviewer@bob", ({ status }) => status === "idle");
  async function powerOff({ box }) {
    await until("its processes to end", () => {
      const left = box.processes();
      for (const { pid } of left) process.kill(pid, "SIGKILL");
      return left.length === 0;
    });
  }
  await before.close();
  await powerOff(bob);
  await listed(writer, "reviewer@bob", ({ status }) => status === "offline");
  const { message, recipients } = await writer.send("reviewer@bob", "when you are back", { expectReply: true });
  expect(recipients).toMatchObject([{ online: false }]);

  const reviewer = await bob.join("reviewer");
  reviewer.listen((request) => reviewer.reply(request, `got: ${request.content}`));
  const answer = await until("the answer", async () =>
    (await writer.read({ waitMs: 200 })).find(({ replyTo }) => replyTo === message.id),
  );
  expect(answer.content).toBe("got: when you are back");
});
