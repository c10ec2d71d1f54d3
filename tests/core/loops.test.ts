import { callTool } from "@bridge-harness/kit";
import { until } from "@bridge-harness/testing";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { manualHost, scriptedHost } from "./turns.ts";
import { contents, createWorld, settle } from "./world.ts";

const names = (count, prefix = "a") => Array.from({ length: count }, (_, n) => `${prefix}${n}`);

/** Resolves once nothing has moved for a while, or at once when `runaway` says so. */
async function quiet(agent, progress, runaway = () => false) {
  for (let [before, calm] = [-1, 0]; calm < 2 && !runaway(); before = progress()) {
    await settle(agent);
    const busy = (await agent.agents()).some(({ status }) => status === "busy");
    calm = before === progress() && !busy ? calm + 1 : 0;
  }
}

/** Every way to answer. `next` is another agent, and `shell` speaks for this one as a command does. */
const routes = {
  reply: ({ agent, message }) => agent.reply(message, "thanks"),
  send: ({ agent, next }) => agent.send(next, "over to you"),
  request: ({ agent, next }) => agent.send(next, "please", { expectReply: true }),
  quiet: ({ agent, next }) => agent.send(next, "psst", { wake: false }),
  room: ({ agent }) => agent.send("*", "everyone"),
  chosen: ({ agent, next }) => agent.send("*", "you", { wake: [next] }),
  each: ({ agent, others }) => Promise.all(others.map((other) => agent.send(other, "you too"))),
  ask: ({ agent, next }) => agent.ask(next, "well?", { timeoutMs: 20 }),
  shell: async ({ agent, shell, next }) => {
    await agent.agents();
    await shell.send(next, "from the shell");
  },
  fail: () => Promise.reject(new Error("400")),
};

async function runGroup(world, project, group, opening) {
  const ids = names(group.length, project);
  const turns = ids.map(() => 0);
  const runaway = () => Math.max(...turns) > 100;
  const agents = await Promise.all(ids.map((id) => world.join(id, { project })));
  const shells = await Promise.all(ids.map((id) => world.join(id, { project, sendOnly: true })));
  const contexts = agents.map((agent, n) => ({
    agent,
    shell: shells[n],
    next: ids[(n + 1) % ids.length],
    others: ids.filter((id) => id !== ids[n]),
  }));
  const wakers = group.map(({ kind, answers }, n) => {
    async function turn(message) {
      turns[n]++;
      // A command takes longer to start than a listener does to publish its count.
      if (kind === "listener" && answers.includes("shell")) await new Promise((resolve) => setTimeout(resolve, 55));
      if (!runaway()) for (const route of answers) await routes[route]({ ...contexts[n], message });
      return "my closing words";
    }
    if (kind === "host") return scriptedHost(agents[n], ({ messages }) => turn(messages.at(-1)));
    agents[n].listen((message) => turn(message).catch(() => {}));
    return undefined;
  });
  wakers[0]?.prompted();
  wakers[0]?.status("busy");
  await routes[wakers[0] || opening !== "each" ? opening : "room"](contexts[0]);
  wakers[0]?.turnEnded({ words: "Started." });
  wakers[0]?.status("idle");
  await quiet(agents[0], () => turns.reduce((a, b) => a + b), runaway);
  await Promise.all([...agents, ...shells].map((agent) => agent.close()));
  return turns;
}

test("no group of agents, however it answers, gets more than 100 turns each from one prompt", async () => {
  const world = await createWorld();
  const member = fc.record({
    kind: fc.constantFrom("host", "listener"),
    answers: fc.subarray(Object.keys(routes), { minLength: 1, maxLength: 3 }),
  });
  const groups = fc.array(member, { minLength: 2, maxLength: 5 });
  let [runs, most] = [0, 0];
  const property = fc.asyncProperty(
    groups,
    fc.constantFrom("send", "request", "room", "each"),
    async (group, opening) => {
      const turns = Math.max(...(await runGroup(world, `g${runs++}x`, group, opening)));
      most = Math.max(most, turns);
      expect(turns).toBeLessThanOrEqual(100);
    },
  );
  await fc.assert(property, { seed: 15, numRuns: 12, endOnFailure: true });
  expect(most).toBeGreaterThanOrEqual(50);
}, 240_000);

test.each([
  ["three listeners answer * with *", 3, "listener", "room"],
  ["eight hosts answer * with *", 8, "host", "room"],
  ["two listeners answer with wake: false", 2, "listener", "quiet"],
  ["two hosts answer from their shells", 2, "host", "shell"],
  ["two listeners answer from their shells", 2, "listener", "shell"],
])("the loop ends when %s, and the person is told", async (_name, size, kind, route) => {
  const world = await createWorld();
  const turns = await runGroup(world, "p", Array(size).fill({ kind, answers: [route] }), "room");
  expect(Math.max(...turns)).toBeGreaterThanOrEqual(25);
  expect(Math.max(...turns)).toBeLessThanOrEqual(60);
  expect((await world.run(["read"])).stdout).toContain("bridge-harness resume");
});

test("a helper that asks again after each answer is stopped", async () => {
  const world = await createWorld();
  const [lead, helper] = [await world.join("lead"), await world.join("helper")];
  let answers = 0;
  const waker = scriptedHost(lead, async () => `answer ${++answers}`);
  const stop = new AbortController();
  scriptedHost(helper, async () => {
    while (answers < 100 && (await helper.ask("lead", "and now?", { signal: stop.signal })).answer);
  });
  waker.prompted();
  waker.status("busy");
  await lead.send("helper", "a task");
  waker.turnEnded({ words: "Handed over." });
  waker.status("idle");
  await until("the loop limit", () => lead.self.held > 0 || answers >= 100);
  stop.abort();
  expect(answers).toBe(25);
});

test("a host whose turn confirms its mail at the end sends with that mail's count", async () => {
  const world = await createWorld();
  const [ann, worker] = [await world.join("ann"), await world.join("worker")];
  const waker = worker.wakeWith({
    answersInTurn: true,
    async deliver(batch) {
      waker.status("busy");
      await worker.send("ann", "by the tool");
      await batch.confirm();
      waker.status("idle");
    },
  });
  const hopsAfter = async (sending) => (await sending) && (await ann.read({ waitMs: 30_000 }))[0];
  const first = await hopsAfter(ann.send("worker", "fresh"));
  const second = await hopsAfter(ann.reply(first, "deeper"));
  const third = await hopsAfter(ann.send("worker", "fresh again"));
  expect([first.hops, second.hops, third.hops]).toEqual([2, 4, 2]);
});

describe("real work runs untouched", () => {
  test.each(["a prompt", "a person's message"])("200 jobs from %s, one at a time", async (start) => {
    const world = await createWorld();
    const [lead, worker] = [await world.join("lead"), await world.join("worker")];
    const results = [];
    worker.listen((job) => worker.reply(job, `${job.content} done`));
    async function handOut() {
      for (const job of names(200)) await lead.send("worker", job, { expectReply: true });
    }
    // One message a turn, which is the most that they can cost.
    const waker = lead.wakeWith({
      answersInTurn: true,
      async deliver(batch) {
        waker.status("busy");
        const [{ content }] = batch.messages;
        if (content === "go") await handOut();
        else results.push(content);
        await batch.confirm();
        waker.status("idle");
      },
    });
    if (start === "a prompt") {
      waker.prompted();
      waker.status("busy");
      await handOut();
      waker.status("idle");
    } else await world.run(["send", "--to", "lead", "go"]);
    await expect.poll(() => results).toEqual(names(200).map((job) => `${job} done`));
  });

  test("200 jobs whose results come back in the middle of the turn that hands them out", async () => {
    const world = await createWorld();
    const [lead, worker] = [await world.join("lead"), await world.join("worker")];
    scriptedHost(worker, async ({ messages }) => `${messages[0].content} done`);
    const { waker, woken } = manualHost(lead, { midTurn: true });
    waker.prompted();
    waker.status("busy");
    for (const job of names(200)) {
      await callTool("send", { to: "worker", message: job }, { agent: lead });
      expect(contents((await woken()).messages)).toEqual([`${job} done`]);
    }
  });

  test("a 20-round exchange of requests and closing words", async () => {
    const world = await createWorld();
    const [writer, reviewer] = [await world.join("writer"), await world.join("reviewer")];
    let rounds = 0;
    const submit = () => callTool("send", { to: "reviewer", message: `draft ${++rounds}` }, { agent: writer });
    scriptedHost(reviewer, async () => "needs work");
    const waker = scriptedHost(writer, async () => (rounds < 20 ? submit() : rounds++) && "ok");
    waker.prompted();
    await submit();
    await expect.poll(() => rounds).toBe(21);
  });
});

test("a room's wake list wakes those members, and the others get the message with their next turn", async () => {
  const world = await createWorld();
  const ann = await world.join("ann");
  const [bob, cy] = [manualHost(await world.join("bob")), manualHost(await world.join("cy"))];
  await callTool("send", { to: "*", message: "bob, please", wake: ["@Bob"] }, { agent: ann });
  await bob.woken();
  await settle(ann);
  expect(cy.batches).toEqual([]);
  await ann.send("cy", "now you");
  expect(contents((await cy.woken()).messages)).toEqual(["bob, please", "now you"]);
  await expect(ann.send("*", "hi", { wake: ["bbo"] })).rejects.toThrow(/wake lists "bbo".*Did you mean "bob"/);
});
