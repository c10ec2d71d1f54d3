import { expect, test } from "vitest";
import { manualHost } from "../core/turns.ts";
import { contents, createWorld } from "../core/world.ts";

test("stops the turn, and then delivers the text as the person", async () => {
  const { join, run } = await createWorld();
  const host = manualHost(await join("bob"), { interrupt: () => host.waker.status("idle") });
  expect(await run(["interrupt", "bob"])).toMatchObject({ code: 0, stdout: "bob was idle.\n" });
  host.waker.status("busy");
  const { code, stdout } = await run(["interrupt", "bob", "STOP,", "wrong database", "--json"]);
  expect([code, JSON.parse(stdout)]).toMatchObject([0, { interrupted: true }]);
  expect((await host.woken()).messages).toMatchObject([{ content: "STOP, wrong database", from: { host: "human" } }]);
});

test("says that a host has no route, still sends the text, and fails", async () => {
  const { join, run } = await createWorld();
  const bob = await join("bob");
  manualHost(bob).waker.status("busy");
  expect(await run(["interrupt", "bob", "STOP"])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^Sent /),
    stderr: expect.stringContaining("its host offers no way to stop a turn"),
  });
  expect(contents(await bob.read())).toEqual(["STOP"]);
  expect((await run(["interrupt", "nobody", "STOP"])).code).toBe(3);
});
