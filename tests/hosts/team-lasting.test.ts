import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { keeperScript, keeperStatus } from "@bridge-harness/keeper";
import { listTasks } from "@bridge-harness/tasks";
import {
  callBridge,
  hold,
  hosts,
  openTerminal,
  prepareHost,
  startHost,
  startModel,
  until,
} from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { createWorld, entryOf } from "../core/world.ts";
import { cutPower, killMember, paneOf } from "./killing.ts";

/** Pi, whose model ends each task at once, unless that is "Slow" and it has not been started again since. */
async function machine() {
  const world = await createWorld();
  const { box, run } = world;
  const model = await startModel((request) => {
    const [, id, title] = /Task (t\d+): (\w+)/.exec(request.fresh) ?? [];
    const command = /Run `(.*)`/.exec(request.fresh)?.[1];
    if (command) return hosts.pi.controls.shell(command, request);
    if (request.fresh.includes("Ponder") || (title === "Slow" && !request.fresh.includes("started again")))
      return hold();
    return id ? callBridge(request, "task", { action: "done", id }) : "Noted.";
  });
  box.defer(() => model.close());
  await prepareHost(box, hosts.pi, model);
  expect(await run(["setup", "pi"])).toMatchObject({ code: 0 });
  let asked = 0;
  /** The whole conversation that this agent's model sees now. */
  async function conversationOf(name: string) {
    const question = `Question ${++asked}?`;
    expect(await run(["ask", "--to", name, question])).toMatchObject({ code: 0 });
    return (await model.requested(question)).text;
  }
  return { ...world, model, conversationOf };
}

test("a team's members last through down and up, a reboot and a lost conversation, until the person ends them", async () => {
  const { box, run, observe, model, conversationOf } = await machine();
  await box.write(join(box.cwd, "bridge-team.json"), {
    name: "crew",
    agents: [
      { name: "ann", cli: "pi", tasks: ["Draft"] },
      { name: "wim", cli: "pi", worker: true },
    ],
  });
  await box.write(join(box.cwd, "src/deep/file"), "");
  const env = { DATABASE_URL: "postgres://app:in-a-url@localhost/shop", COLOR: "harmless-name" };
  const team = async (...args: string[]) => {
    const { code, stdout, stderr } = await run(["team", ...args], { cwd: join(box.cwd, "src/deep"), env });
    expect(code, stdout + stderr).toBe(0);
    return stdout;
  };
  let bridge = observe();
  const board = async () =>
    (await listTasks(bridge)).map(({ title, state, attempts }) => `${title} ${state} ${attempts}`);
  const ids = async () => (await bridge.agents({ all: true })).flatMap(({ id, team }) => (team ? id : [])).sort();
  const statusOf = async (name: string) => (await entryOf(bridge, name)).status;

  await team("up");
  await expect.poll(board).toEqual(["Draft done 1"]);
  await conversationOf("wim");
  const before = await ids();
  const written = await box.run(["grep", "-rlED", "skip", "in-a-url|harmless-name", box.bridgeHome]);
  expect(written.stdout).toBe("");

  // Down and up.
  await team("down");
  await run(["send", "--to", "ann", "While you were away."]);
  expect(await team("up", "--only", "Ann")).toMatch(/^ann is online.*goes on with its conversation/);
  expect(await statusOf("wim")).toBe("offline");
  expect(await conversationOf("ann")).toMatch(/Draft.*While you were away/s);
  await team("up");
  expect(await conversationOf("wim")).toContain("Question 1?");
  expect(await board()).toEqual(["Draft done 1"]);

  // A reboot in mid-task, after which only the keeper is started, with what its service gives it.
  await run(["task", "add", "Slow", "--to", "ann"]);
  await model.requested("Task t2: Slow");
  const members = join(box.bridgeHome, "members");
  const marks = () => readdirSync(members, { recursive: true }).filter((name) => name.endsWith(".seen"));
  const annMark = async () => {
    const { id } = await entryOf(bridge, "ann");
    return marks().some((mark) => {
      const state = JSON.parse(readFileSync(join(members, mark.replace(/seen$/, "json")), "utf8"));
      return state.id === id && statSync(join(members, mark)).mtimeMs > state.startedAt;
    });
  };
  await expect.poll(annMark).toBe(true);
  await bridge.close();
  await cutPower(box);
  const cutAt = Date.now();
  const { HOME, PATH, BRIDGE_HOME, TMPDIR, XDG_RUNTIME_DIR } = box.env;
  const variables = Object.entries({ HOME, PATH, BRIDGE_HOME, TMPDIR, XDG_RUNTIME_DIR }).map((pair) => pair.join("="));
  box.spawn(["/usr/bin/env", "-i", ...variables, process.execPath, keeperScript]);
  expect((await model.requested("middle of this task")).text).toContain("Draft");
  bridge = observe();
  await expect.poll(board).toEqual(["Draft done 1", "Slow done 1"]);
  await expect.poll(() => statusOf("wim")).toBe("idle");
  expect(await conversationOf("wim")).toContain("Question 1?");

  // A turn that is no task's goes on too, here with a conversation that the host has lost.
  await run(["send", "--to", "ann", "Ponder this."]);
  await model.requested("Ponder this.");
  await expect.poll(() => statusOf("ann")).toBe("busy");
  rmSync(join(box.home, ".pi/agent/sessions"), { recursive: true });
  await killMember(box, "ann");
  const { text } = await model.requested("could not be opened");
  expect([text.match(/You are ann/g).length, text.includes("Task t1")]).toEqual([1, false]);
  await expect.poll(() => statusOf("ann")).toBe("idle");
  expect((await bridge.ledger.delays()).filter(({ agent }) => agent.name === "ann")).toMatchObject([
    { kind: "restart", cause: "it was killed", since: expect.toSatisfy((since) => since <= cutAt) },
    { kind: "restart", cause: "it was ended by SIGKILL, and began a new conversation" },
  ]);

  expect(await conversationOf("wim")).toMatch(/You are wim.*could not be opened/s);

  // The person's own endings.
  const log = async () => {
    const { name } = (await keeperStatus(box.env)).processes.find((each) => each.name.startsWith("team-"));
    return (await run(["keeper", "logs", name])).stdout;
  };
  const inPane = async (command: string, ...args: string[]) => {
    const { id, address } = await paneOf(box, "ann");
    await box.run(["tmux", command, "-t", id, ...args], { env: address });
  };
  await inPane("send-keys", "C-d");
  await expect.poll(log).toContain("ann stays down: it was quit");
  expect(await team("up", "--fresh", "--only", "ann")).not.toContain("conversation");
  await expect.poll(board).toEqual(["Draft done 1", "Slow done 1", "Draft done 1"]);
  expect(await conversationOf("ann")).not.toContain("could not be opened");
  await run(["task", "add", "Slow", "--to", "ann"]);
  await model.requested("Task t4: Slow");
  await inPane("kill-pane");
  await expect.poll(log).toContain("ann stays down: its pane was closed");
  await expect.poll(async () => (await run(["status"])).stdout).toMatch(/Task t4 .*ann, which is offline/);
  expect(await paneOf(box, "ann")).toBeUndefined();
  expect(await ids()).toEqual(before);
}, 400_000);

test("a spawned agent has its spawner's variables and not the tmux server's, and is itself when it is resumed", async () => {
  const { box, run, observe, model, conversationOf } = await machine();
  const server = await openTerminal(box, ["sleep", "600"]);
  await server.tmux("set-environment", "-g", "STALE_API_KEY", "stale");
  const TMUX = (await server.tmux("display-message", "-p", "#{socket_path},#{pid},0")).trim();
  const key = "made-up-7f3a91c2";
  const show = (file: string) => `Run \`echo "$SHOP_API_KEY/$STALE_API_KEY" | rev > ${file}\``;
  const shown = async (file: string) => {
    const path = join(box.cwd, file);
    return [...(await until(file, () => existsSync(path) && readFileSync(path, "utf8").trim()))].reverse().join("");
  };
  expect(await run(["spawn", "pi", "kid", show("kid")], { env: { TMUX, SHOP_API_KEY: key } })).toMatchObject({
    code: 0,
  });
  expect(await shown("kid")).toBe(`${key}/`);
  expect((await box.run(["grep", "-rls", "-D", "skip", key, box.root])).stdout).toBe("");
  expect(box.processes().filter(({ command }) => command.includes(key))).toEqual([]);

  const bridge = observe();
  const { id } = await entryOf(bridge, "kid");
  await conversationOf("kid");
  process.kill((await paneOf(box, "kid")).pid, "SIGKILL");
  await expect.poll(async () => (await entryOf(bridge, "kid")).status).toBe("offline");
  await run(["send", "--to", "kid", "While you were away."]);
  await startHost(box, hosts.pi, { resume: true });
  await model.requested("While you were away.");
  expect((await entryOf(bridge, "kid")).id).toBe(id);
});
