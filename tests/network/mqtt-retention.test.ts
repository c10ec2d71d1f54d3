import { type Broker, defaultLimits } from "@bridge-harness/core/internal";
import { expect, onTestFinished, test, vi } from "vitest";
import { released } from "../compatibility/released.ts";
import { letter, read, setUp } from "./mqtt-fixture.ts";

const dayMs = 86_400_000;
const tiny = { historyDays: 1e-9, historyBytes: 1 };
const history = async ({ log }: Broker) => (await log.page({ limit: 100 })).entries.map(({ body }) => body).reverse();

test("a bridge that a released client began keeps history of any age, whatever the first new client's limits", async () => {
  const { connect, stranger } = await setUp({ recommended: true });
  const { createMqttBroker: create } = await (await released()).load("@bridge-harness/broker-mqtt");
  await (await connect({ create, limits: { historyDays: 90 } })).mail.append(letter("old"), []);
  const { put, seen } = await stranger();
  await expect.poll(() => seen.get("bridge/swept")).toBeDefined();
  const swept = seen.get("bridge/swept");
  const later = JSON.stringify({ version: 1, since: Date.now() + 60 * dayMs });
  await put("bridge/format", later, { messageExpiryInterval: 2_000_000_000 });

  const upgraded = await connect({ limits: tiny });
  await upgraded.mail.append(letter("new"), []);
  await expect.poll(() => seen.get("bridge/swept")).not.toBe(swept);
  expect(await history(upgraded)).toEqual(["old", "new"]);
  expect(await upgraded.retention?.get()).toEqual({ historyDays: 61, historyBytes: defaultLimits.historyBytes });
});

test.each([40.5, -40.5])("a client %d days off, with tiny limits, deletes and reorders nothing", async (days) => {
  const { connect, stranger } = await setUp({ recommended: true });
  const { put, seen } = await stranger();
  const [right, acknowledged, now] = [await connect(), letter("read"), Date.now()];
  await right.mail.append(acknowledged, ["ann"]);
  await read(right, "ann", 1);
  await right.mail.ack("ann", [acknowledged.id]);
  await right.mail.append(letter("first"), ["bob"]);
  await expect.poll(() => seen.get("bridge/swept")).toBeDefined();
  await right.close();
  await put("bridge/swept", "0");
  const kept = [...seen.keys()].filter((topic) => /^bridge\/(log|acked|hours)\//.test(topic));

  onTestFinished(() => void vi.useRealTimers());
  vi.useFakeTimers({ toFake: ["Date"], now: now + days * dayMs, shouldAdvanceTime: true });
  const wrong = await connect({ limits: tiny });
  await wrong.mail.append(letter("second"), ["bob"]);
  await expect.poll(() => Number(seen.get("bridge/swept"))).toBeGreaterThan(0);

  expect(Math.abs(Number(await wrong.time?.()) - now)).toBeLessThan(60_000);
  expect(kept.filter((topic) => !seen.get(topic))).toEqual([]);
  expect(await history(wrong)).toEqual(["read", "first", "second"]);
  expect(await read(wrong, "bob", 2)).toEqual(["first", "second"]);
});

test("a client whose clock is days ahead does not take a live holder for dead", async () => {
  const { connect, stranger } = await setUp();
  const { put } = await stranger();
  await connect();
  await put("bridge/alive/holder", "connection", { messageExpiryInterval: 60 });
  await put("bridge/claims/1/name/connection", JSON.stringify({ session: "holder", note: "held" }));
  onTestFinished(() => void vi.useRealTimers());
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 10 * dayMs, shouldAdvanceTime: true });
  expect(await (await connect()).claims.claim(["name"], "wrong")).toBe(false);
});
