import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { createSandbox, png, type Sandbox } from "@bridge-harness/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startMosquitto, startNats } from "../brokers/servers.ts";
import { today } from "../compatibility/released.ts";
import { serve } from "../network/machines.ts";
import { type Network, startNetwork } from "../network/proxy.ts";
import { mebibyte, noise, sha256, storeOf } from "./files.ts";

const token = "made-up-token-for-a-test-0123456789";

describe.each([
  { name: "embedded", scheme: "ws", start: (box: Sandbox) => serve(box, [], { BRIDGE_TOKEN: token }) },
  { name: "nats", scheme: "nats", start: startNats },
  { name: "mqtt", scheme: "mqtt", start: startMosquitto },
])("two homes on $name", ({ scheme, start }) => {
  let server: Sandbox;
  let here: Sandbox;
  let there: Sandbox;
  let out: Network;
  let back: Network;

  beforeAll(async () => {
    [server, here, there] = await Promise.all([createSandbox(), createSandbox(), createSandbox()]);
    const { port } = await start(server);
    [out, back] = [await startNetwork(server, port), await startNetwork(server, port)];
    const login = scheme === "ws" && { BRIDGE_TOKEN: token };
    Object.assign(here.env, login, { BRIDGE_URL: `${scheme}://127.0.0.1:${out.port}` });
    Object.assign(there.env, login, { BRIDGE_URL: `${scheme}://127.0.0.1:${back.port}` });
  });

  afterAll(async () => {
    for (const box of [here, there, server]) await box.close();
  });

  test("a 25 MiB file and a PNG cross byte for byte, once, behind no mail, and only to who opens them", async () => {
    const files = { "big.bin": noise(25 * mebibyte), "page.png": png() };
    for (const [name, bytes] of Object.entries(files)) await writeFile(join(here.cwd, name), bytes);
    const [ann, bob] = [await today.join(here, "ann"), await today.join(there, "bob")];
    const store = await storeOf(here);

    const sending = ann.send("bob", "look", { attach: Object.keys(files) });
    await expect.poll(store.uploads).toMatchObject([{ state: "unfinished" }]);
    await ann.send("bob", "meanwhile");
    await sending;
    const [first, second] = await bob.read();
    expect([first.content, second.content]).toEqual(["meanwhile", "look"]);

    const sentSoFar = out.traffic().length;
    await ann.send("*", "again", { attach: ["big.bin"] });
    expect(out.traffic().length - sentSoFar).toBeLessThan(mebibyte / 4);
    const newcomer = await today.join(there, "cy");
    await Promise.all([newcomer.agents(), newcomer.history(), newcomer.attention("nobody")]);
    await newcomer.attachments.store([{ name: "small", content: "makes it list the others" }]);
    expect(back.traffic().length).toBeLessThan(mebibyte / 4);

    expect(second.attachments).toEqual(
      Object.entries(files).map(([name, bytes]) => ({ name, bytes: bytes.length, sha256: sha256(bytes) })),
    );
    for (const attachment of second.attachments) {
      const path = await bob.attachments.path(attachment);
      expect(path).toContain(there.bridgeHome);
      expect((await readFile(path)).equals(files[attachment.name])).toBe(true);
    }
  });

  test("a file outlives a connection that is cut while it is stored and while it is read", async () => {
    const content = noise(4 * mebibyte, 1);
    const [dee, eve] = [await today.join(here, "dee"), await today.join(there, "eve")];
    const storing = dee.attachments.store([{ name: "cut", content }]);
    const blink = (network: Network) => {
      network.cut();
      network.heal();
    };
    const blinking = setTimeout(() => blink(out), 30);
    const [attachment] = await storing;
    clearTimeout(blinking);

    const parts = [];
    for await (const part of eve.attachments.open(attachment)) if (parts.push(part) === 2) blink(back);
    expect(sha256(Buffer.concat(parts))).toBe(sha256(content));
  });

  test("a file goes when its last message expires, and leaves nothing", async () => {
    const brief = { limits: { unreadDays: 2 / 86_400 } };
    const fay = await today.join(here, "fay", brief);
    const { records, uploads, holds } = await storeOf(here);
    const kept = { name: "kept", content: noise(1000, 2) };
    const [lasting] = await fay.attachments.store([kept]);
    const { message } = await fay.send("*", "", { attach: [kept, { name: "lost", content: noise(300_000, 3) }] });
    const lost = message.attachments[1];
    const isLost = (record) => record.sha256 === lost.sha256;

    await expect.poll(async () => [...(await uploads()), ...(await holds())].filter(isLost)).toEqual([]);
    await expect(buffer(fay.attachments.open(lost))).rejects.toThrow(/ATTACHMENT_GONE: "lost".*expired/);
    expect(await buffer(fay.attachments.open(lasting))).toEqual(kept.content);
    const [{ id }] = (await uploads()).filter((upload) => upload.sha256 === lasting.sha256);
    expect(await records.get(["chunk", id, "0"])).toBe(kept.content.toString("base64"));
  });
});
