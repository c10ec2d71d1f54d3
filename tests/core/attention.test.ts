import { personOf, selectBroker } from "@bridge-harness/connect/internal";
import { Bridge } from "@bridge-harness/core";
import { connectPerson, tools } from "@bridge-harness/kit";
import { until } from "@bridge-harness/testing";
import { describe, expect, test, vi } from "vitest";
import { brokers } from "../brokers/servers.ts";
import { manualHost, scriptedHost } from "./turns.ts";
import { createWorld } from "./world.ts";

async function minutesAgo(minutes, work) {
  const now = Date.now;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now() - minutes * 60_000);
  return work().finally(() => clock.mockRestore());
}

const statusOf = async (run) => JSON.parse((await run(["status", "--json"])).stdout);
const kinds = ({ needs }) => needs.map(({ kind, agent }) => `${kind} ${agent.name}`).sort();

/** An observer that lists the mailboxes that it opens. */
function spyingObserver(box) {
  const opened = [];
  const bridge = new Bridge({
    async broker(options) {
      const broker = await selectBroker(box.env)(options);
      const consume = broker.mail.consume.bind(broker.mail);
      broker.mail.consume = (mailbox, signal) => opened.push(mailbox) && consume(mailbox, signal);
      return broker;
    },
  });
  box.defer(() => bridge.close());
  return { opened, look: () => bridge.attention(personOf(box.env).id) };
}

describe.each(brokers)("on $name", ({ start }) => {
  test("finds stuck mail behind quiet and room mail, and opens no ended agent's lobby mail twice", async () => {
    const { box, join } = await createWorld();
    await start(box);
    for (const id of ["dead", "ended"]) await (await join(id)).close();
    const [ann] = [await join("ann"), await join("deaf")];
    await minutesAgo(5, async () => {
      await ann.send("*", "lobby", { wake: false });
      await ann.send("deaf", "no hurry", { wake: false });
    });
    expect(kinds(await spyingObserver(box).look())).toEqual([]);

    await minutesAgo(3, async () => {
      for (const to of ["*", "dead", "deaf"]) await ann.send(to, "hello");
    });
    const { look, opened } = spyingObserver(box);
    expect(kinds(await look())).toEqual(["stuck-mail dead", "stuck-mail deaf"]);
    await ann.send("*", "more");
    await look();
    expect(opened.sort()).toEqual(["dead", "deaf"]);
  });
});

test("stuck mail is still shown when its agent has left the roster, and a pause is shown as a pause", async () => {
  const { join, run } = await createWorld();
  await minutesAgo(180, async () => {
    await (await join("dead")).close();
    await (await join("ann")).send("dead", "hello");
  });
  await until("the stuck mail", async () => kinds(await statusOf(run)).includes("stuck-mail dead"));
  expect((await run(["status"])).stdout).toMatch(/Stuck\n {2}Mail is stuck for dead.*\(3h\)\n.*forget dead/);
  await run(["pause"]);
  expect((await run(["status"])).stdout).toMatch(/^Nothing needs you.\n\nPaused\n.*every agent/);
});

test("status takes no mail, and a request waits for the person until it is answered", async () => {
  const { box, join, run } = await createWorld();
  const ann = await join("ann");
  await ann.send("user", "\u001b[2Jdone\nFailed");
  const { message } = await ann.send("user", "Ship it?", { expectReply: true });
  expect((await run(["status"])).stdout).toMatch(/ann wrote to you \(\d+s\): ␛\[2Jdone Failed\n/);

  const person = await connectPerson({ env: box.env });
  box.defer(() => person.close());
  expect(await person.read()).toHaveLength(2);
  expect(kinds(await statusOf(run))).toEqual(["request ann"]);
  await person.reply(message, "Yes");
  expect(kinds(await statusOf(run))).toEqual([]);
});

test("a failed turn shows in status, agents, the tools and doctor --wake, until a turn succeeds", async () => {
  const { join, run } = await createWorld();
  const [ann, bob] = [await join("ann"), await join("bob")];
  let failure = "401 bad key";
  scriptedHost(bob, async () => (failure ? Promise.reject(new Error(failure)) : "NO_REPLY"));
  await ann.ask("bob", "Ready?");
  await expect.poll(async () => kinds(await statusOf(run))).toEqual(["failed-request bob", "failed-turn bob"]);
  expect((await run(["agents"])).stdout).toMatch(/bob .* idle \d+s .*its last turn failed: "401 bad key"/);
  const call = (name, input) => tools.find((tool) => tool.name === name).run(input, { agent: ann });
  expect(JSON.stringify(await call("list_agents", {}))).toMatch(/for\W+\d+s.*lastTurnFailed\W+401 bad key/);
  expect(JSON.stringify(await call("read", { sent: true }))).toMatch(/No answer: .*401 bad key/);

  const doctor = () => run(["doctor", "--wake", "bob"]);
  expect(await doctor()).toMatchObject({ code: 1, stdout: expect.stringMatching(/✗ the test message .*401 bad key/) });
  failure = "";
  expect(await doctor()).toMatchObject({ code: 0, stdout: expect.stringContaining("its turn ended well") });
  expect(kinds(await statusOf(run))).toEqual(["failed-request bob"]);
});

test("status says who owes whom an answer", async () => {
  const { join, run } = await createWorld();
  const [ann, bob] = [await join("ann"), await join("bob")];
  const host = manualHost(bob);
  await ann.send("bob", "Review it", { expectReply: true });
  await host.woken();
  expect((await run(["status"])).stdout).toMatch(/Open requests\n {2}ann → bob .*"Review it".*busy \d+s +owes ann/s);
});

test("an agent that was spawned and has not joined needs the person, until it joins", async () => {
  const { box, join } = await createWorld();
  const { look } = spyingObserver(box);
  function lookInAMinute() {
    const clocks = [performance, Date].map((clock) => {
      const now = clock.now.bind(clock);
      return vi.spyOn(clock, "now").mockImplementation(() => now() + 60_000);
    });
    return look().finally(() => clocks.map((clock) => clock.mockRestore()));
  }
  await (await join("kid", { duty: "work", sendOnly: true })).close();
  expect(kinds(await look())).toEqual([]);
  expect(kinds(await lookInAMinute())).toEqual(["dialog kid"]);
  await (await join("kid")).close();
  expect(kinds(await lookInAMinute())).toEqual([]);
});
