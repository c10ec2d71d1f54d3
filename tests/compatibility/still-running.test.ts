import { realpathSync } from "node:fs";
import { join } from "node:path";
import { until } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { startNats } from "../brokers/servers.ts";
import { createWorld } from "../core/world.ts";
import { createPerson } from "../share/people.ts";
import { stage } from "../workers/stage.ts";
import { released, today } from "./released.ts";
import { releases } from "./releases.mjs";

test.for(releases)(
  "upgrade takes over from the running processes of $version, and nothing is lost",
  { timeout: 240_000 },
  async (release) => {
    const [{ box, model, ok, json }, old] = [await stage(), await released(release)];
    const hasNotifier = release !== releases[0];
    const before = async (...args) => expect(await old.run(box, args)).toMatchObject({ code: 0 });
    if (hasNotifier) await box.write(join(box.bridgeHome, "settings.json"), { notify: { command: "true" } });
    await before("setup", "cursor");
    await before("worker", "add", "rev", "--host", "model");
    const ann = await old.join(box, "ann", { host: "pi" });
    await ann.ask("rev", "Remember the walrus.");
    await before("send", "--to", "ann", "Unread across the upgrade.");
    const ofRelease = () => box.processes().filter(({ command }) => command.includes(old.root));
    await until("its daemon, its supervisor and its notifier", () => ofRelease().length === (hasNotifier ? 3 : 2));
    const copy = () => realpathSync(join(box.bridgeHome, "adapters", "bridge-harness-cli", "current"));
    const oldCopy = copy();

    // Ann is still connected, and starts her own version's daemon whenever she finds none.
    const said = await ok(["upgrade"], process.platform === "linux" ? { env: { OPENAI_API_KEY: "" } } : {});
    expect(said).toMatch(/Restart those.*\n +ann +pi/);
    expect(said).not.toMatch(/^ +rev /m);
    expect(copy()).not.toBe(oldCopy);
    await ann.close();
    await expect.poll(ofRelease).toEqual([]);

    expect(await (await today.join(box, "ann")).read()).toMatchObject([{ content: "Unread across the upgrade." }]);
    await ok(["task", "add", "--wait", "--to", "rev", "Which animal?"]);
    expect(model.requests.at(-1).text).toContain("Which animal?");
    expect(await ok(["worker", "logs", "rev"])).toContain("from ann");

    // A second upgrade replaces the keeper and the supervisor, which keeps its key though this shell has none.
    const first = await json("keeper", "status");
    await ok(["upgrade"], { env: { OPENAI_API_KEY: "" } });
    const second = await json("keeper", "status");
    expect(second.processes).toMatchObject([{ name: "supervisor", state: "running", missingKeys: [] }]);
    expect([second.pid === first.pid, second.processes[0].pid === first.processes[0].pid]).toEqual([false, false]);
  },
);

test("upgrade hands a running link to the keeper, and the share stays", async () => {
  const [{ box }, old] = [await createWorld(), await released(releases[1])];
  const { port } = await startNats(box);
  const ada = await createPerson(box, "ada");
  expect(await old.run(ada.box, ["share", "create", "--via", `nats://127.0.0.1:${port}`])).toMatchObject({ code: 0 });
  const [{ fingerprint }] = JSON.parse((await old.run(ada.box, ["share", "status", "--json"])).stdout);
  const [{ pid }] = ada.links();

  expect(await ada.run(["upgrade"])).toMatchObject({ code: 0 });
  expect(await ada.share(["status"])).toMatchObject([{ fingerprint, state: "connected" }]);
  expect(ada.links().map((link) => link.pid === pid)).toEqual([false]);
});
