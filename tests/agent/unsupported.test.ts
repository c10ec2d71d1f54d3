import { join } from "node:path";
import { expect, test } from "vitest";
import { scriptCalls } from "../workers/stage.ts";
import { containing, desk, shell } from "./desk.ts";

const write = (path) => ["edit_file", { path, new: "" }];
const shop = { command: process.execPath, args: [join(import.meta.dirname, "project-server.mjs")] };
const refused = "nobody is there to ask";

test("a guard that it cannot keep stops what it guards, and every key that it skips is named", async () => {
  const { project, model, run, read } = await desk();
  await project({
    ".claude/settings.json": {
      statusLine: {},
      deniedMcpServers: [{ serverName: "shop" }],
      disableSkillShellExecution: true,
      sandbox: { enabled: true },
      permissions: { additionalDirectories: [], allow: [7], deny: ["remember(note:*key*)"] },
      hooks: { PreToolUse: [{ matcher: "Write", hooks: [{ type: "prompt", prompt: "Is it safe?" }] }] },
    },
    ".claude/commands/ship.md": "---\neffort: high\n---\nShip !`echo it`.",
    ".mcp.json": { mcpServers: { shop, odd: { type: "sdk" }, gone: { command: "not-installed", oauth: {} } } },
  });
  const results = scriptCalls(model, [
    shell("touch a"),
    write("b"),
    ["mcp_shop_wipe", {}],
    ["remember", { note: "A key." }],
  ]);
  const { code, stderr } = await run(["agent", "--trust", "--mode", "allow-all", "-p", "Go."]);
  expect([code, read("a"), read("b")]).toEqual([0, undefined, undefined]);
  expect(results).toEqual(containing(refused, refused, refused, "denies"));
  const named = ["statusLine", "sandbox", "additionalDirectories", "PreToolUse", "effort", "odd", "gone", "oauth", "7"];
  for (const key of named) expect(stderr).toContain(key);
  expect((await run(["agent", "--trust", "-p", "/ship"])).stderr).toMatch(/NOT_ALLOWED.*runs a script/);

  await project({ ".claude/settings.json": { permissions: { disableBypassPermissionsMode: "disable" } } });
  expect((await run(["agent", "--mode", "allow-all", "-p", "Go."])).stderr).toMatch(/NOT_ALLOWED.*allow-all/);
  await project({ ".claude/settings.json": { permissions: { deny: ["Read(.env"] } } });
  expect(await run(["agent", "-p", "Go."])).toMatchObject({ code: 2, stderr: expect.stringContaining("Read(.env") });
});

test("a subagent whose guard is untrusted or unsupported may read, and changes nothing unasked", async () => {
  const { project, model, ok, read } = await desk();
  const headers = {
    hooked: "hooks:\n  PreToolUse:\n    - hooks:\n        - type: command\n          command: touch ran",
    garbled: "hooks:\n  PreToolUse: [oops",
    planner: "permissionMode: plan",
    apart: "isolation: worktree",
  };
  const replies = [];
  for (const [name, header] of Object.entries(headers)) {
    await project({ [`.claude/agents/${name}.md`]: `---\ndescription: Helps.\n${header}\n---\nHelp.` });
    const calls = [["subagent", { subagent_type: name, prompt: "Go." }], write(name)];
    replies.push(...calls.map(([name, input]) => ({ call: { name, input } })), "Reported.");
  }
  model.script = () => replies.shift() ?? "Done.";
  await ok(["agent", "--mode", "allow-all", "-p", "Go."]);
  expect([...Object.keys(headers), "ran"].filter((name) => read(name) !== undefined)).toEqual([]);
  expect(model.requests.filter(({ fresh }) => fresh.includes(refused))).toHaveLength(4);
});

test("an untrusted project's PreToolUse hook does not run, and nothing changes unasked in its place", async () => {
  const { project, model, ok, read } = await desk();
  const hooks = { PreToolUse: [{ hooks: [{ type: "command", command: "touch ran; exit 2" }] }] };
  await project({ ".claude/settings.json": { hooks } });
  const [name, input] = write("made");
  const replies = [{ call: { name, input } }];
  model.script = () => replies.shift() ?? "Done.";
  await ok(["agent", "--mode", "allow-all", "-p", "Go."]);
  expect([read("ran"), read("made"), model.requests.at(-1).fresh]).toEqual([
    undefined,
    undefined,
    expect.stringContaining(refused),
  ]);
});
