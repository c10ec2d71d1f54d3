import { join } from "node:path";
import { createSandbox } from "@bridge-harness/testing";
import { expect, onTestFinished, test } from "vitest";
import { Database } from "../../packages/share/src/database.ts";
import { decodeCode } from "../../packages/share/src/wire/code.ts";
import { startNats } from "../brokers/servers.ts";
import { contents } from "../core/world.ts";
import { createPerson, listed, receive, shareAmong } from "./people.ts";

const accounts = `accounts {
  own { jetstream: enabled, users: [{ user: ann, password: "made-up-own" }] }
  relay { jetstream: enabled, users: [{ user: share, password: "made-up-for-the-share" }] }
}`;

async function annBeside(config = "") {
  const box = await createSandbox();
  onTestFinished(() => box.close());
  const { port } = await startNats(box, { config });
  const ann = await createPerson(box, "ann");
  const relayInCode = async () => decodeCode((await ann.share(["invite", "bob"])).code).relay;
  return { box, ann, relayInCode, url: `nats://127.0.0.1:${port}` };
}

test("a share refuses the token of your own bridge, however it is given", async () => {
  const { ann, url } = await annBeside('authorization { token: "made-up-own" }');
  const env = { BRIDGE_TOKEN: "made-up-own" };
  await ann.run(["broker", "use", url], { env });
  for (const [via, given] of [
    [url, {}],
    [url, env],
    [url, { ...env, BRIDGE_URL: url }],
    [url.replace("127.0.0.1", "made-up-own@localhost"), {}],
  ]) {
    const { stderr } = await ann.run(["share", "create", "--via", via], { env: given });
    expect(stderr).toMatch(/your own bridge.*a user of its own/);
    expect(stderr).not.toContain("made-up-own");
  }
  expect(await ann.share(["status"])).toEqual([]);
});

test("a code holds the login that was given for the share, and its creator is told once that opens their bridge", async () => {
  const { ann, url, relayInCode } = await annBeside(accounts);
  await ann.run(["broker", "use", url], { env: { BRIDGE_USER: "ann", BRIDGE_PASSWORD: "made-up-own" } });
  const env = { BRIDGE_USER: "share", BRIDGE_PASSWORD: "made-up-for-the-share" };
  await ann.share(["create", "--via", url], { env });
  expect(await relayInCode()).toEqual({ url, prefix: "bridge-share", user: "share", password: env.BRIDGE_PASSWORD });
  expect((await ann.run(["status"])).stdout).not.toContain("Change it");

  await ann.run(["broker", "use", url], { env });
  const told = /codes hold the password or token of your own bridge.*Change it/s;
  for (const command of [["status"], ["share", "status"], ["doctor"]]) {
    expect((await ann.run(command)).stdout).toMatch(told);
  }
  expect((await ann.run(["share", "invite", "cy"])).stderr).toMatch(told);
});

test("an exported token stays out of the code of a relay that wants none", async () => {
  const { ann, url, relayInCode } = await annBeside();
  await ann.share(["create", "--via", url], { env: { BRIDGE_TOKEN: "made-up-for-something-else" } });
  expect(await relayInCode()).toEqual({ url, prefix: "bridge-share" });
});

test("room mail goes to a member only while you allow them", async () => {
  const { box, ann, url } = await annBeside();
  const bob = await createPerson(box, "bob");
  const [writer, reader] = [await ann.join("writer"), await bob.join("reader")];
  await ann.join("colleague");
  await shareAmong([ann, bob], url, {}, { allow: false });
  await bob.share(["allow", "ann"]);
  await listed(writer, "reader@bob", ({ reason }) => !reason?.includes("held"));
  const toAll = async (text) => (await writer.send("repo:*", text)).recipients.map(({ name }) => name).sort();

  const before = await toAll("before allow");
  await ann.share(["allow", "bob"]);
  expect(await toAll("allowed")).toEqual(["colleague", "reader@bob"]);
  expect(contents(await receive(reader))).toEqual(["allowed"]);
  await ann.share(["hold", "bob"]);
  expect([before, await toAll("held again")]).toEqual([["colleague"], ["colleague"]]);
  await writer.send("reader@bob", "direct");
  expect(contents(await receive(reader))).toEqual(["direct"]);
});

test("a share's commits are synced to disk", async () => {
  const box = await createSandbox();
  onTestFinished(() => box.close());
  const full = 2;
  expect(new Database(join(box.root, "link.db")).number("PRAGMA synchronous")).toBe(full);
});
