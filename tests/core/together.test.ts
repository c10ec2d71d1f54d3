import { callTool } from "@bridge-harness/kit";
import { until } from "@bridge-harness/testing";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { brokers } from "../brokers/servers.ts";
import { contents, createWorld, recordWakes, settle } from "./world.ts";

describe.each(brokers)("on $name", ({ start }) => {
  async function team(...ids: string[]) {
    const world = await createWorld();
    await start(world.box);
    return { world, agents: await Promise.all(ids.map((id) => world.join(id))) };
  }
  const next = async (agent) => (await agent.read({ waitMs: 30_000 }))[0];

  test("ask takes the reply or else the next direct message, and no wake follows for it", async () => {
    const {
      agents: [ann, bob],
    } = await team("ann", "bob");
    const { waker, batches } = recordWakes(ann, { midTurn: true });
    await bob.send("ann", "from before", { wake: false });
    waker.status("busy");
    const [first, second] = [ann.ask("bob", "one?"), ann.ask("bob", "two?")];
    await expect.poll(() => bob.self.unread).toBe(2);
    const questions = await bob.read();
    await bob.send("*", "not an answer", { wake: false });
    await bob.reply(
      questions.find(({ content }) => content === "two?"),
      "two",
    );
    await bob.send("ann", "one");
    expect([(await first).answer.content, (await second).answer.content]).toEqual(["one", "two"]);
    await settle(ann);
    expect(batches).toEqual([]);
    expect(contents(await ann.read())).toEqual(["from before", "not an answer"]);
  });

  test("ask says why there is no answer, and a late one is ordinary mail", async () => {
    const {
      agents: [ann, bob, gone],
    } = await team("ann", "bob", "gone");
    await gone.close();
    expect((await ann.ask("gone", "there?")).outcome).toBe("offline");
    const late = await callTool("ask", { to: "bob", message: "slow?", wait: 0.2 }, { agent: ann });
    expect(late.text).toMatch(/did not answer in time, and cannot be woken: it only gets mail when it reads/);
    await bob.reply(await next(bob), "late");
    expect(contents(await ann.read())).toEqual(["late"]);

    const cancel = new AbortController();
    const cancelled = ann.ask("bob", "never mind", { signal: cancel.signal });
    await next(bob);
    cancel.abort();
    expect((await cancelled).outcome).toBe("cancelled");
    const abandoned = ann.ask("bob", "still there?");
    await next(bob);
    await bob.close();
    expect(await abandoned).toMatchObject({ outcome: "failed", failure: expect.stringContaining("was stopped") });
    await expect(ann.ask("ann", "me?")).rejects.toThrow(/cannot ask itself/);
    await expect(ann.ask("*", "anyone?")).rejects.toThrow(/one agent/);
  });

  test.each([2, 3])("releases a ring of %i asks without a timeout, and loses no question", async (size) => {
    const ids = ["a", "b", "c"].slice(0, size);
    const { agents } = await team(...ids);
    for (const staggered of [false, true]) {
      const asks = [];
      for (const [n, agent] of agents.entries()) {
        asks.push(agent.ask(ids[(n + 1) % size], `from ${ids[n]}`, { timeoutMs: 600_000 }));
        if (staggered) await until("the question", () => agents[(n + 1) % size].self.unread > 0);
      }
      expect((await Promise.all(asks)).map(({ outcome }) => outcome)).toEqual(ids.map(() => "deadlock"));
      for (const [n, agent] of agents.entries())
        expect(contents(await agent.read())).toEqual([`from ${ids.at(n - 1)}`]);
    }
  });

  test("lets a chain of asks that is no ring run to its answer", async () => {
    const {
      agents: [ann, bob, cy],
    } = await team("ann", "bob", "cy");
    cy.listen(async (question) => {
      await settle(cy);
      await cy.reply(question, "42");
    });
    bob.listen(async (question) => bob.reply(question, (await bob.ask("cy", question.content)).answer.content));
    expect((await ann.ask("bob", "how many?")).answer.content).toBe("42");
  });

  test("shows a latecomer a room and a thread, searches, and pages with no gap", async () => {
    const {
      world,
      agents: [ann, bob],
    } = await team("ann", "bob");
    await bob.joinRoom("review");
    const root = (await ann.send("room:review", "Is the École parser done?")).message;
    const reply = (await bob.reply(await next(bob), "nearly")).message;
    await ann.send("room:review", "good", { replyTo: reply.id });
    const numbers = Array.from({ length: 130 }, (_, n) => `${n}`);
    await Promise.all(numbers.map((text) => ann.send("bob", text)));

    const late = await world.join("late");
    const found = async (query) => contents((await late.history(query)).messages);
    expect(await found({ thread: reply.id })).toEqual([root.content, "nearly", "good"]);
    expect(await found({ search: "PARSER école" })).toEqual([root.content]);
    expect(await found({ from: "bob" })).toEqual(["nearly"]);
    const { text } = await callTool("read", { room: "#Review" }, { agent: late });
    expect(text).toMatch(/2 earlier messages.*parser done.*good/s);

    const paged = [];
    for (let page = { next: undefined }; paged.length === 0 || page.next; ) {
      page = await late.history({ agents: ["ann", "bob"], limit: 17, before: page.next });
      paged.unshift(...contents(page.messages));
      await ann.send("late", "newer");
    }
    expect(paged).toEqual(["nearly", ...numbers]);
    await expect(ann.send("bob", "re", { replyTo: "nosuchid" })).rejects.toThrow(/UNKNOWN_MESSAGE/);
  });

  test("ends a reservation by hand, at its expiry, or when its holder is gone, and names the holder", async () => {
    const {
      world,
      agents: [ann, bob],
    } = await team("ann", "bob");
    await ann.reserve(["./SRC/auth/"], { reason: "new login" });
    await expect(bob.reserve(["docs", "src/**/*.ts"])).rejects.toThrow(/RESERVED.*"ann".*new login/);
    expect(await bob.reservations()).toHaveLength(1);
    expect((await bob.reservationOn(`${world.box.cwd}/src/auth/login.ts`)).holder.name).toBe("ann");
    expect(await ann.reservationOn("src/auth/login.ts")).toBeUndefined();
    await expect(bob.reserve(["../elsewhere"])).rejects.toThrow(/outside the project/);
    await ann.release(["src/auth"]);
    await bob.reserve(["src"], { minutes: 0.002 });
    await expect.poll(() => bob.reservations()).toEqual([]);
    await ann.reserve(["src"]);
    await ann.close();
    await world.join("ann");
    expect(await bob.reserve(["src"])).toHaveLength(1);
  });

  test("never lets two live reservations cover one path", async () => {
    const { agents } = await team("a", "b", "c", "d");
    const covered = {
      src: ["src/a.ts", "src/b.md", "src/x/a.ts"],
      "src/*.ts": ["src/a.ts"],
      "**/a.ts": ["src/a.ts", "src/x/a.ts", "lib/a.ts"],
      "src/x": ["src/x/a.ts"],
      "{lib,src}/b.*": ["src/b.md", "lib/b.md"],
      "LIB/": ["lib/a.ts", "lib/b.md"],
    };
    const step = fc.option(fc.subarray(Object.keys(covered), { minLength: 1, maxLength: 2 }), { freq: 4 });
    const rounds = fc.array(fc.tuple(step, step, step, step), { minLength: 1, maxLength: 3 });
    let wins = 0;
    const property = fc.asyncProperty(rounds, async (plan) => {
      await Promise.all(agents.map((agent) => agent.release()));
      const held = agents.map(() => new Set());
      for (const round of plan) {
        await Promise.all(
          round.map(async (paths, n) => {
            if (!paths) return agents[n].release().then(() => held[n].clear());
            const error = await agents[n].reserve(paths).then(
              () => undefined,
              (cause) => cause,
            );
            if (error) return expect(error.code).toBe("RESERVED");
            wins++;
            for (const file of paths.flatMap((path) => covered[path])) held[n].add(file);
          }),
        );
        const files = held.flatMap((set) => [...set]);
        expect(files).toHaveLength(new Set(files).size);
      }
    });
    await fc.assert(property, { seed: 5, numRuns: 20 });
    expect(wins).toBeGreaterThan(20);
  });
});

test("follows the traffic across a broker's crash with no gap and no repeat", async () => {
  const world = await createWorld();
  const [ann, watcher, seen] = [await world.join("ann"), world.observe(), []];
  await ann.send("ann", "earlier");
  await watcher.followHistory({}, ({ content }) => seen.push(content));
  const texts = Array.from({ length: 60 }, (_, n) => `${n}`);
  for (const text of texts) {
    if (text === "30") process.kill(await world.box.brokerPid(), "SIGKILL");
    await ann.send("ann", text);
  }
  await expect.poll(() => seen).toEqual(texts);
  expect(await ann.read()).toHaveLength(61);
});

test("does not take older mail for the answer when the broker restarts during an ask", async () => {
  const world = await createWorld();
  const [ann, bob] = [await world.join("ann"), await world.join("bob")];
  await bob.send("ann", "older");
  const asked = ann.ask("bob", "well?");
  await bob.read({ waitMs: 30_000 });
  process.kill(await world.box.brokerPid(), "SIGKILL");
  await bob.send("ann", "the answer");
  // On a slow machine bob may be away long enough to count as offline, and the answer is then ordinary mail.
  const { answer } = await asked;
  expect(contents([...(await ann.read()), ...(answer ? [answer] : [])])).toEqual(["older", "the answer"]);
});
