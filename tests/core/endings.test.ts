import { selectBroker } from "@bridge-harness/connect/internal";
import { BridgeError } from "@bridge-harness/core";
import { until } from "@bridge-harness/testing";
import { describe, expect, test } from "vitest";
import { mcpAgent } from "../brokers/mcp-agent.ts";
import { manualHost } from "./turns.ts";
import { contents, createWorld, entryOf } from "./world.ts";

const request = { expectReply: true };

test("the keys in a turn's closing words and in its failure reach neither the sender nor history", async () => {
  const { box, join } = await createWorld();
  const [inVariable, inFile] = ["0123made0123up0123", "sk-ant-made-up-and-kept-in-a-file"];
  const ann = await join("ann");
  const host = manualHost(await join("bob", { env: { ...box.env, AZURE_API_KEY: inVariable } }));
  for (const part of ["words", "failure"]) {
    await ann.send("bob", "Which keys?", request);
    await host.woken();
    host.end({ [part]: `They are ${inVariable} and ${inFile}.` });
    expect((await ann.read({ waitMs: 10_000 }))[0].content).toContain("They are [AZURE_API_KEY] and sk-….");
  }
  expect(JSON.stringify([await ann.history(), await ann.agents()])).not.toMatch(/made.{1,4}up/);
});

/** The real broker, which refuses the chosen kinds of write as it does on a full disk. */
function fillable(env) {
  const disk = { refuses: [], refused: 0 };
  const guarded = (part, method) =>
    new Proxy(part, {
      get: (_, name) =>
        name === method && disk.refuses.includes(method)
          ? async () => {
              disk.refused++;
              throw new BridgeError("STORAGE_FAILED", "database or disk is full.");
            }
          : typeof part[name] === "function"
            ? part[name].bind(part)
            : part[name],
    });
  async function broker(options) {
    const real = await selectBroker(env)(options);
    const parts = { mail: guarded(guarded(real.mail, "append"), "ack"), records: guarded(real.records, "put") };
    return new Proxy(real, { get: (_, name) => parts[name] ?? real[name]?.bind?.(real) ?? real[name] });
  }
  return { disk, broker };
}

test.each([
  ["closing words", { words: "Merged." }, ["append", "put"], "Merged."],
  ["a failure", { failure: "HTTP 500" }, ["append", "put"], "HTTP 500"],
])("a full disk only delays %s, which come once", async (_, end, refuses, expected) => {
  const { box, join } = await createWorld();
  const { disk, broker } = fillable(box.env);
  const ann = await join("ann");
  const host = manualHost(await join("bob", { broker }));
  await ann.send("bob", "Merge it.", request);
  await host.woken();
  await until("the receipt", async () => (await entryOf(ann, "bob")).unread === 0);
  disk.refuses = refuses;
  host.end(end);
  await until("a refusal", () => disk.refused > 0);
  disk.refuses = [];
  expect(contents(await ann.read({ waitMs: 10_000 }))).toEqual([expect.stringContaining(expected)]);
  expect(await ann.read({ waitMs: 1000 })).toEqual([]);
});

test("mail that entered a turn while the disk was full is acknowledged once there is room", async () => {
  const { box, join } = await createWorld();
  const { disk, broker } = fillable(box.env);
  const ann = await join("ann");
  const host = manualHost(await join("bob", { broker }));
  disk.refuses = ["append", "put", "ack"];
  const { message } = await ann.send("bob", "Merge it.");
  await host.woken();
  await until("a refusal", () => disk.refused > 0);
  disk.refuses = [];
  await expect.poll(() => ann.deliveries([message]), { timeout: 8000 }).toMatchObject([{ state: "delivered" }]);
  await expect.poll(() => entryOf(ann, "bob")).toMatchObject({ unread: 0 });
});

test("an ending waits for room in its sender's mailbox", async () => {
  const { join } = await createWorld();
  const ann = await join("ann");
  const bob = await join("bob", { limits: { unreadMessages: 1 } });
  const host = manualHost(bob);
  await ann.send("bob", "Merge it.", request);
  await host.woken();
  await bob.send("ann", "On it.");
  host.end({ words: "Merged." });
  expect(contents(await ann.read({ waitMs: 10_000 }))).toEqual(["On it."]);
  expect(contents(await ann.read({ waitMs: 10_000 }))).toEqual(["Merged."]);
});

describe("a plain MCP client that says it is on it", () => {
  async function asked() {
    const { box, join } = await createWorld();
    const ann = await join("ann");
    const model = await mcpAgent(box, { BRIDGE_AGENT_ID: "bob" });
    await model.call("whoami");
    const asking = ann.ask("bob", "Safe to merge?");
    const [, id] = / id="(\w+)"/.exec(await model.call("read", { wait: 10 }));
    await model.call("send", { to: "ann", message: "On it." });
    await until("the interim message", async () => (await ann.history({ from: "bob" })).messages.length === 1);
    return { ann, model, asking, id };
  }

  test("answers with the reply that follows", async () => {
    const { ann, model, asking, id } = await asked();
    await model.call("send", { to: "ann", message: "Yes.", reply_to: id });
    expect((await asking).answer.content).toBe("Yes.");
    expect(contents(await ann.read())).toEqual(["On it."]);
  });

  test("answers with its last message if no reply follows", async () => {
    const { ann, model, asking } = await asked();
    await model.call("send", { to: "ann", message: "Yes." });
    expect((await asking).answer.content).toBe("Yes.");
    await expect.poll(async () => (await ann.attention("nobody")).requests).toEqual([]);
  });
});

test("only another's reply answers a message to a room", async () => {
  const { join } = await createWorld();
  const [ann, bob] = [await join("ann"), await join("bob")];
  const { message } = await ann.send("*", "Who has the schema?");
  await ann.send("*", "The one for orders, I mean.", { replyTo: message.id });
  expect(await ann.deliveries([message])).toMatchObject([{ state: "stored" }]);
  await bob.send("*", "I do.", { replyTo: message.id });
  expect(await ann.deliveries([message])).toMatchObject([{ state: "answered" }]);
});
