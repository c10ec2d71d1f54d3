import { selectBroker } from "@bridge-harness/connect/internal";
import { StandIn } from "@bridge-harness/core/stand-in";
import { callTool } from "@bridge-harness/kit";
import { describe, expect, test } from "vitest";
import { brokers } from "../brokers/servers.ts";
import { contents, createWorld, recordWakes } from "../core/world.ts";
import { mcpClient, runGateway } from "../gateway/scene.ts";
import { gitIn } from "./git.ts";

/** `ann` is in acme's main worktree, `bob` in its worktree on `login`, and `gus` in globex's repository. */
async function twoCompanies(start = async (_box) => {}) {
  const world = await createWorld();
  await start(world.box);
  const git = gitIn(world.box);
  const main = git.init("acme/api");
  const [login, globex] = [git.worktree(main, "login"), git.init("globex/api")];
  const ann = await world.join("ann", { cwd: main });
  const bob = await world.join("bob", { cwd: login });
  const gus = await world.join("gus", { cwd: globex, role: "reviewer" });
  return { ...world, ...git, main, login, globex, ann, bob, gus };
}

const tool = async (agent, name, input = {}) => (await callTool(name, input, { agent })).text;
const reached = async (sending) => (await sending).recipients.map(({ name }) => name).sort();

describe.each(brokers)("on $name", ({ start }) => {
  test("each worktree has its rooms, repo: rooms span them, and a namesake shares nothing", async () => {
    const { ann, bob, gus, main, join } = await twoCompanies(start);
    await join("amy", { cwd: main, role: "Reviewer" });
    expect([ann, bob, gus].map(({ self }) => self.project)).toEqual(["api", "api-login", "globex/api"]);
    expect(await reached(ann.send("*", "here"))).toEqual(["amy"]);
    expect(await reached(ann.send("Repo: *", "everywhere"))).toEqual(["amy", "bob"]);
    expect(await reached(gus.send("repo:*", "elsewhere"))).toEqual([]);

    for (const agent of [bob, gus]) await agent.joinRoom("repo:Review");
    await ann.joinRoom("review");
    expect(await reached(ann.send("repo:review", "look"))).toEqual(["bob"]);
    expect(await reached(ann.send("branch:login", "yours"))).toEqual(["bob"]);
    expect(await reached(bob.send("role:reviewer", "please"))).toEqual(["amy"]);
    expect((await ann.whoIsIn("repo:review")).map(({ name }) => name)).toEqual(["bob"]);
    expect(contents(await bob.read({ waitMs: 30_000 }))).toEqual(["everywhere", "look", "yours"]);
    expect(await tool(bob, "read", { room: "repo:review" })).toMatch(/to="repo:review">\nlook/);
    expect(await tool(gus, "read", { room: "repo:review" })).toMatch(/^No messages/);
    expect(await tool(ann, "read", { from: "bob", search: "PLEASE" })).toMatch(/^No messages/);
    expect(await tool(bob, "read", { from: "ann", search: "EVERY" })).toMatch(
      /1 earlier message.*\n.*to="repo:\*">\neverywhere/,
    );
    expect(await gus.read()).toEqual([]);

    await ann.reserve(["src"], { reason: "tax" });
    expect((await gus.reserve(["src"]))[0].conflicts).toBeUndefined();
    expect(await tool(bob, "reserve", { paths: ["src/app.ts"] })).toMatch(
      /^Reserved .*\nExpect a merge conflict: "src\/app.ts" overlaps "src", reserved by "ann".*acme\/api" on the branch "main"/,
    );
  });
});

test("a room that leaves out a sibling worktree says how to reach it, while someone is there", async () => {
  const { ann, bob, gus, main, run } = await twoCompanies();
  const toLobby = (agent) => tool(agent, "send", { to: "*", message: "hi" });
  expect(await toLobby(ann)).toMatch(/did not reach "bob".*send to repo:\*\.$/);
  expect((await run(["send", "--to", "*", "hi"], { cwd: main })).stdout).toContain("repo:*");
  expect(await tool(ann, "join_room", { room: "tax" })).toMatch(/leaves out "bob".*join repo:tax\.$/);
  expect(await tool(ann, "join_room", { room: "repo:tax" })).toBe("You are in repo:tax.");
  expect(await tool(ann, "send", { to: "repo:taxx", message: "hi" })).toMatch(/UNKNOWN_ROOM.*Did you mean "repo:tax"/);
  expect(await toLobby(gus)).not.toContain("repo:");
  await bob.close();
  expect(await toLobby(ann)).not.toContain("repo:");
});

test("the roster shows folder and branch, and the frame does where they are not the reader's", async () => {
  const { ann, bob, main, login, join, run } = await twoCompanies();
  expect(JSON.parse(await tool(ann, "list_agents"))[1]).toMatchObject({ name: "bob", folder: login, branch: "login" });
  expect((await run(["agents"])).stdout).toMatch(/^bob .* login +~\/acme\/api-login$/m);
  await bob.send("ann", "far");
  await (await join("amy", { cwd: main })).send("ann", "near");
  const [far, near] = (await tool(ann, "read")).match(/^<peer-.*/gm);
  expect(far).toContain(` folder="${login}" branch="login"`);
  expect(near).not.toMatch(/folder|branch/);
});

test("a caller of the gateway is shown no folder or branch", async () => {
  const { box, bob } = await twoCompanies();
  const caller = await mcpClient(box, (await runGateway(box, "--expose", "bob")).url, "tess");
  await caller.call("whoami");
  const { message } = await bob.send("tess@gateway", "hello");
  for (const input of [{ wait: 20 }, { id: message.id }]) {
    expect(await caller.call("read", input)).toMatch(/ id="\w+">\nhello/);
  }
});

test("role: picks one holder: idle before busy before offline, and never the sender or a stand-in", async () => {
  const { box, ann, main, login, join } = await twoCompanies();
  const ask = (from = ann) => reached(from.send("role:Code Reviewer", "please", { wake: false }));
  const origin = { kind: "member", name: "guest" } as const;
  const far = new StandIn({
    broker: selectBroker(box.env),
    id: "far",
    name: "far",
    host: "pi",
    project: "api",
    origin,
  });
  box.defer(() => far.close());
  await far.describe({ repository: ann.self.repository, role: "code-reviewer", rooms: ["repo:lobby"] });
  await expect(ask()).rejects.toThrow(/UNKNOWN_RECIPIENT: no other agent of this repository has the role/);
  expect(await reached(ann.send("repo:*", "all"))).toEqual(["bob", "far"]);

  const role = "code reviewer";
  await (await join("away", { cwd: main, role })).close();
  expect(await ask()).toEqual(["away"]);
  const [busy, idle] = [await join("busy", { cwd: main, role }), await join("idle", { cwd: login, role })];
  recordWakes(busy, { midTurn: true }).waker.status("busy");
  recordWakes(idle);
  const states = async () => (await ann.agents()).filter((it) => it.wakeable).map(({ status }) => status);
  await expect.poll(states).toEqual(["busy", "idle"]);
  expect(await ask()).toEqual(["idle"]);
  expect(await ask(idle)).toEqual(["busy"]);
  await expect(ann.send("role:code-reviwer", "x")).rejects.toThrow('Did you mean "code-reviewer"?');
  await expect(ann.send("role: ", "x")).rejects.toThrow("INVALID_INPUT");

  const program = await join("program", { cwd: login, role: "tester" });
  program.listen((message) => program.reply(message, "Fine."));
  expect((await ann.ask("role:tester", "Well?")).answer.content).toBe("Fine.");
});

test("branch: follows a switch, lists several, and passes over the person and agents that have left", async () => {
  const { ann, bob, login, git, join, run } = await twoCompanies();
  await run(["whoami"], { cwd: login });
  const second = await join("second", { cwd: login });
  await expect(ann.send("branch:login", "x")).rejects.toThrow(/AMBIGUOUS_RECIPIENT: "bob", "second" are on/);
  await second.close();
  expect(await reached(ann.send("branch:Login", "x"))).toEqual(["bob"]);
  git(login, "switch", "-c", "fix/Tax");
  await expect.poll(() => bob.self.branch).toBe("fix/Tax");
  expect(await reached(ann.send("branch:fix/Tax", "x"))).toEqual(["bob"]);
  await expect(ann.send("branch:fix/Tux", "x")).rejects.toThrow('Did you mean "fix/Tax"?');
});

test("send --project reaches another project from anywhere, and --must-reach fails when nobody is there", async () => {
  const { ann, gus, globex, run } = await twoCompanies();
  const send = (...args) => run(["send", "--must-reach", ...args, "hello"]);
  expect(await send("--project", "API", "--to", "*")).toMatchObject({ code: 0 });
  expect(await send("--project", "globex/api", "--to", "role:reviewer")).toMatchObject({ code: 0 });
  expect([contents(await ann.read()), contents(await gus.read())]).toEqual([["hello"], ["hello"]]);
  expect(await send("--project", "apii", "--to", "*")).toMatchObject({
    code: 5,
    stderr: expect.stringMatching("Nobody was reached"),
  });
  await gus.send("*", "ours");
  await gus.send("repo:*", "all of ours");
  await gus.close();
  expect(await send("--to", "gus")).toMatchObject({ code: 5 });
  const log = async (room) => JSON.parse((await run(["log", "--room", room, "--json"], { cwd: globex })).stdout);
  expect([contents(await log("*")), contents(await log("repo:*"))]).toEqual([["ours"], ["all of ours"]]);
});

test("read finds mail by sender and by words, takes none, and shows nothing that was not for the reader", async () => {
  const { ann, bob, gus, main, run } = await twoCompanies();
  await bob.send("ann", "Retry with backoff");
  await bob.send("repo:*", "the backoff is in");
  await bob.send("gus", "private backoff");
  await gus.send("*", "globex backoff");
  await gus.send("ann", "lunch?");
  await run(["send", "--to", "ann", "from me"]);
  const found = async (input) => [...(await tool(ann, "read", input)).matchAll(/>\n(.*)\n<\/peer/g)].map((it) => it[1]);
  expect(await found({ search: "BACKOFF" })).toEqual(["Retry with backoff", "the backoff is in"]);
  expect(await found({ from: "Gus" })).toEqual(["lunch?"]);
  expect(await found({ from: "user" })).toEqual(["from me"]);
  expect(await found({ from: "branch:login", search: "backoff retry" })).toEqual(["Retry with backoff"]);
  expect(await tool(ann, "read", { from: "bbo" })).toContain('Did you mean "bob"');
  expect(await tool(ann, "read", { from: "bob", search: "retry", wait: 5 })).toMatch(/"wait" would be ignored/);

  const asAnn = { cwd: main, env: { BRIDGE_AGENT_ID: "ann" } };
  const { stdout } = await run(["read", "--from", "bob", "--search", "retry", "--json"], asAnn);
  expect(JSON.parse(stdout)).toMatchObject([{ content: "Retry with backoff", branch: "login" }]);
  expect(await ann.read()).toHaveLength(4);
});
