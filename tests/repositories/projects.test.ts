import { join } from "node:path";
import { expect, test } from "vitest";
import { brokers } from "../brokers/servers.ts";
import { released } from "../compatibility/released.ts";
import { contents, createWorld } from "../core/world.ts";
import { gitIn } from "./git.ts";

const reached = async (sending) => (await sending).recipients.map(({ name }) => name).sort();

test.each(brokers)("on $name, one of three namesakes gets the name, and keeps it with a new remote", async (broker) => {
  const world = await createWorld();
  await broker.start(world.box);
  const { git, init, clone } = gitIn(world.box);
  const folders = [init("acme/api"), init("globex/api"), init("old/globex/api")];
  const projects = (prefix: string) =>
    Promise.all(folders.map(async (cwd, at) => (await world.join(`${prefix}${at}`, { cwd })).self.project));
  const names = await projects("a");
  expect(new Set(names).size).toBe(3);
  expect(names).toContain("api");
  expect(await projects("b")).toEqual(names);

  const owner = folders[names.indexOf("api")];
  expect((await world.join("cloned", { cwd: clone(owner, "copy/api") })).self.project).toBe("api");
  git(owner, "remote", "add", "origin", "https://example.com/someone/api");
  expect((await world.join("pushed", { cwd: owner })).self.project).toBe("api");
});

test("a project that was chosen is joined from any repository, and is kept on return", async () => {
  const world = await createWorld();
  const { init } = gitIn(world.box);
  const ann = await world.join("ann", { cwd: init("acme/api") });
  const cwd = init("globex/api");
  const gus = await world.join("gus", { cwd });
  await gus.useProject("api");
  await gus.close();
  expect((await world.join("gus", { cwd })).self.project).toBe("api");
  expect(await reached(ann.send("*", "hi"))).toEqual(["gus"]);
});

test("the setting makes worktrees and clones one project, where only one worktree's reservations collide", async () => {
  const world = await createWorld();
  const { init, worktree, clone } = gitIn(world.box);
  await world.box.write(join(world.box.bridgeHome, "settings.json"), { projects: "Repository" });
  const main = init("acme/api");
  const bob = await world.join("bob", { cwd: worktree(main, "login") });
  const [ann, amy] = [await world.join("ann", { cwd: main }), await world.join("amy", { cwd: main })];
  await world.join("cat", { cwd: clone(main, "second") });
  await world.join("gus", { cwd: init("globex/api") });
  expect(bob.self.project).toBe("api");
  expect(await reached(ann.send("*", "hi"))).toEqual(["amy", "bob", "cat"]);

  await ann.reserve(["app.ts"]);
  await expect(amy.reserve(["app.ts"])).rejects.toThrow(/RESERVED.*"ann"/);
  expect(await bob.reserve(["app.ts"])).toMatchObject([{ conflicts: [{ holder: { name: "ann" } }] }]);
  expect(await amy.reservationOn("app.ts")).toMatchObject({ holder: { name: "ann" } });
});

test("the repository that used a name under the release keeps it, with its rooms and history", async () => {
  const [world, old] = [await createWorld(), await released()];
  const { init } = gitIn(world.box);
  const [acme, globex] = [init("acme/api"), init("globex/api")];
  const before = await old.join(world.box, "ann", { cwd: acme });
  await before.joinRoom("review");
  await before.send("room:review", "from before");
  await before.close();
  await old.run(world.box, ["broker", "stop"]);

  const gus = await world.join("gus", { cwd: globex });
  const ann = await world.join("ann", { cwd: acme });
  expect(ann.self).toMatchObject({ project: "api", rooms: ["lobby", "review"] });
  const history = async (agent) => contents((await agent.history({ room: "review", ...agent.self })).messages);
  expect([await history(ann), await history(gus)]).toEqual([["from before"], []]);
});
