import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { callBridge, hold, hosts, prepareHost, startModel } from "@bridge-harness/testing";
import { expect } from "vitest";
import { cli, createWorld } from "../core/world.ts";
import { gitIn } from "../repositories/git.ts";
import { check, files, plan } from "./shop.ts";

export const builder = { worktree: true, permissions: "edit" };
// The scripted builders write their files in the shell, which the gate of Pi would ask about.
const packer = { ...builder, permissions: "full" };
const team = {
  name: "shop",
  work: { check, review: "role:reviewer" },
  agents: [
    { name: "boss", cli: "claude", lead: true, permissions: "read", instructions: "Keep tasks small." },
    { name: "cody", cli: "codex", role: "builder", ...builder },
    { name: "pia", cli: "pi", role: "packer", ...packer },
    { name: "pio", cli: "pi", role: "packer", ...packer },
    { name: "critic", cli: "pi", role: "reviewer", worker: true },
  ],
};

/**
 * The shop's project and its team, ready for `team run`. The holder of t8 stalls in mid-task, when `seen.isDoomed` is
 * set. `refuse` may answer a builder's request first.
 */
export async function openShop(refuse = (_request): unknown => undefined) {
  const world = await createWorld();
  const { box } = world;
  const toAdd = Object.entries(plan);
  const inHand = Object.fromEntries(toAdd.map(([id]) => [id, hold()]));
  const begun = new Set();
  const seen = { leadWakes: 0, returns: {}, testRuns: [], isDoomed: false };

  function lead(request) {
    if (!request.text.includes("Build the shop")) return "Ready.";
    if (toAdd.length === 0) {
      if (/Added task/.test(request.fresh)) return "Ten tasks are on the board.";
      seen.leadWakes++;
      return "Built.";
    }
    const [id, { title, after, to }] = toAdd.shift();
    return callBridge(request, "task", { action: "add", id, title, after, to });
  }

  async function build(request) {
    const { fresh, api } = request;
    const [, ran, code] = /ran (t\d+): exit (\d+)/.exec(fresh) ?? [];
    if (ran) {
      seen.testRuns.push(`${api} ${ran} ${code}`);
      if (ran !== "t8" || seen.isDoomed)
        return callBridge(request, "task", { action: "done", id: ran, result: "All tests pass." });
      seen.isDoomed = true;
      return hold();
    }
    const given = /Task (t\d+): |Go on with that work/.test(fresh) ? request.text : "";
    const id = [...given.matchAll(/Task (t\d+): /g)].at(-1)?.[1];
    if (!id) return "Finished.";
    const { build, mend, beside } = plan[id];
    const isBack = begun.has(id);
    begun.add(id);
    if (isBack) seen.returns[id] = fresh;
    inHand[id].release("");
    await inHand[beside];
    const command = [...((isBack && mend) || build), check, `echo "ran ${id}: exit $?"`].join("; ");
    return (api === "openai-responses" ? hosts.codex : hosts.pi).controls.shell(command, request);
  }

  const model = await startModel(async (request) => {
    if (request.api === "anthropic") return request.tools.length === 0 ? "A title" : lead(request);
    if (request.text.includes("You are critic"))
      return /^.{0,3}\+\/\/ DEBUG/m.test(request.fresh) ? "REJECTED: remove the DEBUG line." : "APPROVED";
    return request.tools.length === 0 ? "A title" : ((await refuse(request)) ?? build(request));
  });
  box.defer(() => model.close());

  const { git, clone } = gitIn(box);
  const write = (name, text) => box.write(join(box.cwd, name), text);
  git(box.cwd, "init", "-b", "main");
  git(box.cwd, "config", "user.name", "Test");
  git(box.cwd, "config", "user.email", "test@example.com");
  for (const [name, text] of Object.entries({ ...files, "bridge-team.json": team })) await write(name, text);
  git(box.cwd, "add", ".");
  git(box.cwd, "commit", "-m", "Start");
  await write("FEATURES.md", "# Features, half rewritten\r\n");
  await write("staged.txt", "staged\n");
  git(box.cwd, "add", "staged.txt");
  await write("notes.txt", "untracked\n");
  const checkout = () => ({
    state: [git(box.cwd, "rev-parse", "HEAD"), git(box.cwd, "status", "--porcelain", "--branch")],
    files: readdirSync(box.cwd, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && !entry.parentPath.includes(".git"))
      .map(({ parentPath, name }) => [parentPath, name, readFileSync(join(parentPath, name), "base64")]),
  });
  const before = checkout();

  for (const host of [hosts.claude, hosts.codex, hosts.pi]) await prepareHost(box, host, model);
  expect(await box.run([...cli, "setup", "claude-code", "codex", "pi"])).toMatchObject({ code: 0 });
  await box.write(join(box.bridgeHome, "settings.json"), { limits: { taskGraceSeconds: 5 } });

  async function expectLandedOnce() {
    expect(checkout()).toEqual(before);

    const fresh = clone(box.cwd, "fresh", "--branch", "team/shop");
    expect(await box.run(check.split(" "), { cwd: fresh })).toMatchObject({ code: 0 });
    const trailers = git(fresh, "log", "--format=%(trailers:key=Task,valueonly)").split(/\s+/);
    expect(trailers.sort()).toEqual(Object.keys(plan).sort());
    expect(readFileSync(join(fresh, "FEATURES.md"), "utf8").split("\n").sort()).toEqual([
      "",
      "# Features",
      "- carts",
      "- orders",
    ]);
    expect(readFileSync(join(fresh, "lib/discount.mjs"), "utf8")).not.toContain("DEBUG");
  }
  return { ...world, model, seen, expectLandedOnce };
}
