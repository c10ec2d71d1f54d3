import { callTool, describeSent } from "@bridge-harness/kit/internal";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { contents, createWorld } from "./world.ts";

describe("arguments", () => {
  test("refuses one that would be ignored, names the right one, and does nothing", async () => {
    const ann = await (await createWorld()).join("ann");
    await ann.reserve(["a.ts", "b.ts"]);
    const { message } = await ann.send("ann", "unread");
    const mail = { to: "ann", message: "hi" };
    for (const [tool, input, cause] of [
      [
        "send",
        { ...mail, files: ["a.ts"] },
        /no argument "files".*It takes to, message, reply_to, wake, expect_reply, data/,
      ],
      ["send", { ...mail, replyTo: message.id }, 'Did you mean "reply_to"?'],
      ["send", { ...mail, wakeUp: false }, 'Did you mean "wake"?'],
      ["send", { ...mail, wait: 30 }, 'no argument "wait"'],
      ["send", { to: "ann", text: "hi" }, 'Did you mean "message"?'],
      ["ask", { ...mail, timeout: 5 }, 'Did you mean "wait"?'],
      ["ask", { ...mail, wake: false }, 'no argument "wake"'],
      ["reserve", { path: "a.ts", release: true }, 'Did you mean "paths"?'],
      ["reserve", { paths: ["a.ts"], action: "release" }, 'no argument "action"'],
      ["reserve", { release: true, minutes: 5 }, '"minutes" would be ignored with release'],
      ["reserve", { reason: "mine" }, '"reason" would be ignored without paths'],
      ["reserve", { paths: ["c.ts"], offset: 1 }, '"offset" would be ignored with paths'],
      ["read", { id: message.id, room: "lobby" }, '"room" would be ignored with id'],
      ["read", { sent: true, thread: message.id }, '"thread" would be ignored with sent'],
      ["read", { room: "lobby", wait: 5 }, '"wait" would be ignored with room, thread or search'],
      ["read", { before: "1" }, '"before" would be ignored without room, thread, from or search'],
      ["read", { offset: 100 }, '"offset" would be ignored without id'],
      ["list_agents", { constructor: "x" }, 'no argument "constructor"'],
    ]) {
      const { text, isError } = await callTool(tool, input, { agent: ann });
      expect(text).toMatch(cause);
      expect([isError, text.split(":")[0]]).toEqual([true, "INVALID_INPUT"]);
    }
    expect(await ann.reservations()).toHaveLength(2);
    expect(contents(await ann.read())).toEqual(["unread"]);
  });

  test("read with from and wait gives that agent's next mail, and leaves the rest", async () => {
    const world = await createWorld();
    const [ann, bob, cy] = [await world.join("ann"), await world.join("bob"), await world.join("cy")];
    expect((await callTool("send", { to: "bob", message: "Ready?" }, { agent: ann })).text).toContain("read with wait");
    await cy.send("ann", "from cy");
    const reading = callTool("read", { from: "Bob", wait: 20 }, { agent: ann });
    await bob.send("ann", "from bob");
    const { batch } = await reading;
    expect(contents(batch.messages)).toEqual(["from bob"]);
    await batch.confirm();
    expect((await callTool("read", { from: "bob", wait: 0.1 }, { agent: ann })).text).toContain("Nothing new");
    expect((await callTool("read", { from: "bbo", wait: 5 }, { agent: ann })).text).toContain("UNKNOWN_RECIPIENT");
    expect(contents(await ann.read())).toEqual(["from cy"]);
  });

  test("releasing one file gives up nothing else", async () => {
    const ann = await (await createWorld()).join("ann");
    await ann.reserve(["a.ts", "b.ts", "src", "docs/*.md"]);
    const release = async (path) => (await callTool("reserve", { paths: [path], release: true }, { agent: ann })).text;
    expect(await release("a.ts")).toBe('Released "a.ts".');
    expect(await release("src/c.ts")).toContain('only part of your reservation of "src"');
    expect(await release("docs/d.md")).toContain('only part of your reservation of "docs/*.md"');
    expect(await release("Docs")).toBe('Released "docs/*.md".');
    expect((await ann.reservations()).map(({ path }) => path).sort()).toEqual(["b.ts", "src"]);
  });

  test("passes what hosts add, and what a model fills in for the sake of it", async () => {
    const ann = await (await createWorld()).join("ann");
    const blanks = { to: "", message: "", reply_to: "", room: "", id: "", reason: "", paths: [], data: {} };
    const defaults = { wait: 0, offset: 0, minutes: 30, wake: true, sent: false, release: false, worker: false };
    for (const extras of [
      { __intent: "Telling ann", _meta: { progressToken: 1 } },
      { files: [], cc: null, subject: "", options: {} },
      { ...blanks, ...defaults },
    ]) {
      for (const [tool, input] of [["send", { to: "ann", message: "hi" }], ["read"], ["reserve"], ["whoami"]]) {
        const { text, isError } = await callTool(tool, { action: tool, ...extras, ...input }, { agent: ann });
        expect(isError, text).toBe(false);
      }
    }
  });
});

test("puts mail back when a call ends later than its host would wait", async () => {
  const ann = await (await createWorld()).join("ann");
  await ann.send("ann", "slow");
  // The call seems to have begun 30 s ago.
  const clock = vi.spyOn(performance, "now").mockReturnValueOnce(performance.now() - 30_000);
  onTestFinished(() => clock.mockRestore());
  expect(await callTool("read", {}, { agent: ann })).toEqual({
    text: expect.stringContaining("Call read"),
    isError: false,
    notices: [],
  });
  expect(contents(await ann.read())).toEqual(["slow"]);
});

describe("long lists", () => {
  /** Every page, by following what each result says. */
  async function pages(agent, tool, input = {}) {
    const found = [];
    for (let offset = 0; offset !== undefined; ) {
      const { text } = await callTool(tool, { ...input, offset }, { agent });
      expect(text.length).toBeLessThanOrEqual(agent.limits.handOverCharacters);
      const [page, next] = text.split(/\n\[For \d+ more, add offset: (\d+)\.\]$/);
      found.push(page);
      offset = next && Number(next);
    }
    expect(found.length).toBeGreaterThan(1);
    return found;
  }

  test("give 1,000 reservations a page at a time, the caller's own first", async () => {
    const world = await createWorld();
    const [ann, zoe] = [await world.join("ann"), await world.join("zoe")];
    for (let call = 0; call < 10; call++) await ann.reserve(Array.from({ length: 100 }, (_, n) => `a/${call}/${n}.ts`));
    await zoe.reserve(["z.ts"]);
    const lines = (await pages(zoe, "reserve")).join("\n").split("\n");
    expect([lines[0], new Set(lines).size]).toEqual([expect.stringMatching(/^"z.ts"/), 1001]);
    expect((await callTool("reserve", { release: true }, { agent: ann })).text).toMatch(/^.{99,999} and 980 more\.$/);
  });

  test("give every agent, the caller and then its project first", async () => {
    const world = await createWorld();
    const ids = (prefix) => Array.from({ length: 8 }, (_, n) => `${prefix}${n}`);
    await Promise.all(ids("far").map((id) => world.join(id, { project: "other" })));
    await Promise.all(ids("near").map((id) => world.join(id)));
    const zoe = await world.join("zoe", { limits: { handOverCharacters: 1000 } });
    const listed = async (...call) =>
      (await pages(zoe, ...call)).flatMap((page) => JSON.parse(page)).map(({ id }) => id);
    expect(await listed("list_agents")).toEqual(["zoe", ...ids("near"), ...ids("far")]);
    expect(await listed("who_is_in", { room: "lobby" })).toEqual(["zoe", ...ids("near")]);
  });

  test("give every room that the caller is in", async () => {
    const zoe = await (await createWorld()).join("zoe", { limits: { handOverCharacters: 1000 } });
    for (let n = 0; n < 20; n++) await zoe.joinRoom(`${n}`.padEnd(60, "x"));
    expect((await pages(zoe, "whoami")).flatMap((page) => JSON.parse(page).rooms)).toEqual(zoe.self.rooms);
  });
});

test("sums up a room's offline members in one phrase", () => {
  const message = { id: "m1", to: { type: "room", room: "lobby", project: "p" } };
  const away = Array.from({ length: 500 }, (_, n) => ({ name: `a${n}`, stored: true, online: false }));
  const recipients = [...away, { name: "bob", stored: true, online: true, obstacle: "it is paused" }];
  expect(describeSent({ message, recipients })).toBe(
    "Sent m1 to * (501 of 501 members). It is stored, but does not wake bob now: it is paused. " +
      "a0, a1, a2 and 497 more are offline, and get it if they return.",
  );
});
