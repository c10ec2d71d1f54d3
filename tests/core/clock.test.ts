import { personOf, selectBroker } from "@bridge-harness/connect/internal";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { brokers } from "../brokers/servers.ts";
import { createWorld, recordWakes } from "./world.ts";

const weekendMs = 60 * 60 * 60 * 1000;

/** Until `wake`, this process and the bridge are a weekend in the past. The monotonic clock never jumps. */
function beforeSleep(env) {
  let behindMs = weekendMs;
  const { now } = Date;
  const spy = vi.spyOn(Date, "now").mockImplementation(() => now() - behindMs);
  onTestFinished(() => spy.mockRestore());
  async function broker(options) {
    const real = await selectBroker(env)(options);
    return { ...real, time: async () => (await real.time()) - behindMs };
  }
  const wake = () => {
    behindMs = 0;
  };
  return { broker, wake };
}

describe.each(brokers)("after a weekend's sleep on $name", ({ start }) => {
  test("a reservation keeps others out, and a new failure needs the person", async () => {
    const { box, join, run } = await createWorld();
    await start(box);
    await run(["agents"]);
    const { broker, wake } = beforeSleep(box.env);
    const sleeper = await join("sleeper", { broker });
    const { waker } = recordWakes(sleeper, { reportsTurns: true });
    wake();

    waker.status("busy");
    waker.turnEnded({ failure: "HTTP 401" });
    waker.status("idle");
    await sleeper.reserve(["main.ts"]);
    const newcomer = await join("newcomer");
    await expect.soft(newcomer.reserve(["main.ts"])).rejects.toMatchObject({ code: "RESERVED" });
    const failures = async () => (await newcomer.attention(personOf(box.env).id)).needs;
    await expect.poll(failures, { timeout: 10_000 }).toMatchObject([{ kind: "failed-turn" }]);
    expect(Date.now() - (await failures())[0].since).toBeLessThan(60_000);
  });
});
