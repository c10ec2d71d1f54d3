import { connect } from "@bridge-harness/kit";
import { until } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { contents, createWorld, entryOf, recordWakes, settle } from "../core/world.ts";
import { a2aClient, runGateway, saying, valuesOf } from "../gateway/scene.ts";
import { createPerson, listed, mainToken, receive, shareAmong, startServe } from "../share/people.ts";
import { stage } from "./stage.ts";

const answerOf = (task) => valuesOf(task.artifacts[0])[0];

test("a worker has a conversation for each outside context, and none holds the person's mail", async () => {
  const { box, model, ok, json } = await stage();
  await ok(["worker", "add", "rev", "--host", "model"]);
  const peer = await connect({ env: box.env, name: "peer", cwd: box.cwd });
  box.defer(() => peer.close());
  await peer.ask("rev", "The merger is on Monday.");
  const attach = [{ name: "pay.txt", content: "The salaries." }];
  const { message } = await peer.send("rev", "The password is in the drawer.", { wake: false, attach });
  const client = await a2aClient((await runGateway(box, "--expose", "rev")).url, "rev");
  const turn = async (text, contextId) => {
    await client.sendMessage(saying(text, { contextId }));
    return model.requests.at(-1);
  };

  expect((await turn("I am Alpha.", "a")).text).not.toMatch(/merger|drawer/);
  expect((await turn("I am Beta.", "b")).text).not.toMatch(/merger|drawer|Alpha/);
  const read = { call: { name: "read", input: { id: message.id, attachment: "pay.txt" } } };
  model.script = ({ fresh }) => (fresh.includes("Open it.") ? read : "OK");
  const again = await turn("Open it.", "a");
  expect(again.text).toContain("I am Alpha.");
  expect(again.text).not.toMatch(/Beta|salaries/);
  expect(again.tools).not.toContain("task");

  await peer.ask("rev", "And now?");
  expect(model.requests.at(-1).text).toMatch(/merger.*drawer/s);
  expect(model.requests.at(-1).text).not.toMatch(/Alpha|Beta/);
  expect(await json("worker", "list")).toMatchObject([{ usage: { inputTokens: 100 * model.requests.length } }]);
});

test("an agent that is woken takes outside contexts one at a time, and each gets its own answer", async () => {
  const world = await createWorld();
  const agent = await world.join("rev");
  const { waker, batches, nth } = recordWakes(agent, { reportsTurns: true, midTurn: true });
  waker.obstacle("not yet");
  const client = await a2aClient((await runGateway(world.box, "--expose", "rev")).url, "rev");
  const asked = [];
  for (const contextId of ["a", "b"]) {
    asked.push(client.sendMessage(saying(`From ${contextId}.`, { contextId })));
    await until("its mail", async () => (await entryOf(agent, "rev")).unread === asked.length);
  }
  waker.obstacle(undefined);
  for (const [index, contextId] of ["a", "b"].entries()) {
    const batch = await nth(index + 1);
    expect(contents(batch.messages)).toEqual([`From ${contextId}.`]);
    waker.status("busy");
    waker.confirm(batch.text);
    await settle(agent);
    expect([batches.length, await agent.read()]).toEqual([index + 1, []]);
    waker.turnEnded({ words: `For ${contextId}.` });
    waker.status("idle");
  }
  expect((await Promise.all(asked)).map(answerOf)).toEqual(["For a.", "For b."]);
});

test("a colleague has a conversation of their own, and gets a worker's answer only with --closing-words", async () => {
  const { box, model } = await stage();
  const server = await startServe(box);
  const [host, guest] = [await createPerson(box, "host"), await createPerson(box, "guest")];
  for (const name of ["LLM_PROVIDER", "LLM_MODEL", "OPENAI_API_KEY", "OPENAI_BASE_URL"]) {
    host.box.env[name] = box.env[name];
  }
  await host.run(["worker", "add", "rev", "--host", "model"]);
  const [owner, writer] = [await host.join("owner"), await guest.join("writer")];
  await owner.ask("rev", "The merger is on Monday.");
  await shareAmong([host, guest], `ws://127.0.0.1:${server.port}`, { BRIDGE_TOKEN: mainToken });
  await listed(writer, "rev@host");

  model.script = ({ fresh }) => (fresh.includes("First") ? "Private musings." : "Shared words.");
  await writer.send("rev@host", "First.");
  expect((await writer.ask("rev@host", "First again.")).failure).toContain("does not share closing words");
  await host.share(["allow", "guest", "--closing-words"]);
  await writer.send("rev@host", "Second.");
  expect(contents(await receive(writer))).toEqual(["Shared words."]);
  expect(model.requests.at(-1).text).toContain("First.");
  expect(model.requests.at(-1).text).not.toContain("merger");
}, 180_000);
