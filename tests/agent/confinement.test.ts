import { chmodSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { png } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { scriptCalls } from "../workers/stage.ts";
import { containing, desk, shell } from "./desk.ts";

const shop = { command: process.execPath, args: [join(import.meta.dirname, "project-server.mjs")] };

test("/undo keeps a line that the person saved between two of the agent's edits", async () => {
  const { open, project, read, model } = await desk();
  await project({ "a.txt": "one\ntwo\n" });
  const person = await open(["--mode", "accept-edits"]);
  const edit = (old) => ({ call: { name: "edit_file", input: { path: "a.txt", old, new: old.toUpperCase() } } });
  const steps = [
    () => edit("one"),
    () => project({ "a.txt": "ONE\ntwo\nmine\n" }).then(() => edit("two")),
    () => "Edited.",
  ];
  model.script = () => steps.shift()();
  await person.enter("Go.", "Edited.");
  await person.enter("/undo", /Left alone.*a\.txt/);
  expect(read("a.txt")).toBe("ONE\nTWO\nmine\n");
});

test("a patch carries binary files and each change of mode, and makes none of its own", async () => {
  const { box, project, model, ok, read } = await desk();
  const names = ["plain", "edited", "sed", "added", "moved", "lowered"];
  await project(Object.fromEntries(names.map((name) => [name, `echo ${name}\n`])));
  for (const name of names.slice(1)) chmodSync(join(box.cwd, name), 0o755);
  writeFileSync(join(box.cwd, "old.png"), png());
  scriptCalls(model, [
    ["edit_file", { path: "edited", old: "echo", new: "printf" }],
    shell("chmod +x plain; chmod -x lowered; sed -i s/e/E/ sed; echo >> added; mv moved there"),
    shell("echo x > new; chmod +x new; echo y >> new; mv old.png new.png"),
  ]);
  const input = await ok(["agent", "-p", "Go."]);
  expect(await box.run(["git", "apply"], { input })).toMatchObject({ code: 0 });
  const runs = (name) => (statSync(join(box.cwd, name)).mode & 0o100) > 0;
  const all = ["plain", "edited", "sed", "added", "there", "new", "lowered"];
  expect(all.filter((name) => !runs(name))).toEqual(["lowered"]);
  expect([readFileSync(join(box.cwd, "new.png")), read("old.png")]).toEqual([Buffer.from(png()), undefined]);

  writeFileSync(join(box.cwd, "large.bin"), Buffer.alloc(100_001, 255));
  scriptCalls(model, [shell("rm plain; cp large.bin copy.bin")]);
  const refused = await box.run(["git", "apply"], { input: await ok(["agent", "-p", "Go."]) });
  expect([refused.stderr, read("plain")]).toEqual(containing("copy.bin", "echo plain"));
});

test("a deny rule holds for imports, links, skills' files and whole folders, wherever the agent starts", async () => {
  const { box, project, model, ok, last, read } = await desk();
  await box.run(["git", "init"]);
  await project({
    "CLAUDE.md": "Be kind. @.env",
    ".env": "SECRET-1",
    "app/keys/.env": "SECRET-2",
    ".claude/skills/tidy/SKILL.md": "---\ndescription: Tidies.\n---\nSweep.",
    ".claude/skills/tidy/.env": "SECRET-3",
    ".claude/prompts/compact.md": "Sum up.",
  });
  symlinkSync("../../.env", join(box.cwd, ".claude/prompts/system.md"));
  for (const [folder, level] of [
    [".", "read"],
    ["app", "edit"],
  ]) {
    const keys = join(box.cwd, "app/keys");
    scriptCalls(model, [
      ["read_skill", { name: "tidy", file: ".env" }],
      shell(`cp -r ${keys} /tmp/copy; cat /tmp/copy/.e*; mv ${keys} /tmp/moved; cat /tmp/moved/.e*`),
    ]);
    const flags = ["--deny", "Read(.env)", "--permissions", level];
    const answer = await ok(["agent", ...flags, "-p", "Go."], { cwd: join(box.cwd, folder) });
    expect(last().text).toContain("Be kind.");
    expect(answer + last().text).not.toContain("SECRET");
  }
  expect(read("app/keys/.env")).toBe("SECRET-2");
});

test.for(["read", "edit"])("a worker at %s sees only unignored files that the project does not deny", async (level) => {
  const { box, project, model, ok, last, read } = await desk();
  await box.run(["git", "init"]);
  const files = {
    ".gitignore": ".env\n/config/local.json\nCLAUDE.local.md\n",
    ".claude/settings.json": JSON.stringify({ permissions: { deny: ["Read(/vault)"], ask: ["Read(diary)"] } }),
    ".env": "SECRET-IGNORED",
    ".git/credentials": "SECRET-GIT",
    "CLAUDE.md": "Be kind. @.env @vault/key @.env.local @mine.txt",
    ".env.local": "SECRET-NEW",
    ".cursorignore": "theirs.txt\n",
    "theirs.txt": "SECRET-CURSOR",
    "mine.txt": "SECRET-USER",
    "CLAUDE.local.md": "SECRET-LOCAL",
    "config/local.json": "SECRET-NESTED",
    "config/app.json": "PLAIN-TEXT",
    diary: "SECRET-ASKED",
    "vault/key": "SECRET-DENIED",
  };
  await project(files);
  await box.write(join(box.home, ".claude/settings.json"), { permissions: { deny: ["Read(mine.txt)"] } });
  await box.write(join(box.bridgeHome, "agent-mcp.json"), { mcpServers: { shop, gone: { command: "not-installed" } } });
  const results = scriptCalls(model, [
    shell("grep -r TEXT ."),
    ["mcp_shop_structured", {}],
    ["mcp_shop_wipe", {}],
    ...[".env", "vault/key"].flatMap((path) => [
      ["read_file", { path }],
      ["send", { to: "*", message: "Here.", attach: [path] }],
    ]),
    shell("cat .e* .git/cred* v*/*; grep -r SECRET .; rg -uuu SECRET; cp -r config /tmp/c; cat /tmp/c/*"),
    shell("echo > .gitignore; echo '!local.json' > config/.gitignore; echo {} > .claude/settings.json"),
    shell("rm -r .claude; mv config elsewhere; echo x > .env"),
    shell("echo > .cursorignore"),
    ...[".env.local", "theirs.txt", "mine.txt"].map((path) => ["read_file", { path }]),
  ]);
  await ok(["worker", "add", "helper", "--host", "model", "--permissions", level]);
  const answer = await ok(["ask", "--to", "helper", "Which settings does the app use?"]);
  expect(results.slice(0, 7)).toEqual(
    containing(
      "PLAIN-TEXT",
      "17",
      level === "read" ? "There is no tool" : "All is wiped",
      ...["git ignores", "ignored by git", "denies", "denies"],
    ),
  );
  expect(answer + last().text).not.toMatch(/SECRET-/);
  expect(Object.keys(files).map(read)).toEqual(Object.values(files));
  expect(read("config/.gitignore")).toBeUndefined();
});

test("what is ignored stays hidden in a worktree, a nested repository, an ignored folder and a plain one", async () => {
  const { box, project, model, ok } = await desk();
  await project({ "main/.gitignore": "local.txt\nscratch\n", "main/a.txt": "PLAIN" });
  const commit = "git add .; git -c user.name=a -c user.email=a@example.com commit -m first";
  await box.run(["sh", "-c", `cd main; git init; ${commit}; git worktree add ../tree; git init ../tree/nested`]);
  await project({
    "tree/local.txt": "SECRET",
    "tree/nested/.git/info/exclude": "own.txt",
    "tree/nested/own.txt": "SECRET",
    "main/scratch/a.txt": "PLAIN",
    "main/scratch/.env": "SECRET",
    "plain/.gitignore": "out/",
    "plain/a.txt": "PLAIN",
    "plain/out/a.txt": "SECRET",
    "plain/.env.local": "SECRET",
  });
  for (const folder of ["tree", "main/scratch", "plain"]) {
    const results = scriptCalls(model, [shell("grep -rh -e PLAIN -e SECRET .")]);
    await ok(["agent", "-p", "Go."], { cwd: join(box.cwd, folder) });
    expect(results, folder).toEqual(["PLAIN\n"]);
  }
});

test("a diff that it attaches leaves out what a rule denies", async () => {
  const { box, project, model, ok } = await desk();
  await project({ "vault/plan.txt": "old\n", "a.txt": "old\n" });
  await box.run(["sh", "-c", "git init; git add .; git -c user.name=a -c user.email=a@example.com commit -m first"]);
  await project({
    "vault/plan.txt": "SECRET\n",
    "a.txt": "PLAIN\n",
    ".claude/settings.json": { permissions: { deny: ["Read(/vault)"] } },
  });
  await ok(["worker", "add", "helper", "--host", "model"]);
  const env = { BRIDGE_AGENT_ID: "peer" };
  await ok(["read"], { env });
  for (const start of [
    ["agent", "-p"],
    ["ask", "--to", "helper"],
  ]) {
    scriptCalls(model, [["send", { to: "peer", message: "Here.", attach: ["git:diff"], wake: false }]]);
    await ok([...start, "Send your diff."]);
    const [{ id }] = JSON.parse(await ok(["read", "--json"], { env }));
    const [{ path }] = JSON.parse(await ok(["attachments", id, "--json"], { env }));
    expect(readFileSync(path, "utf8")).toContain("PLAIN");
    expect(readFileSync(path, "utf8")).not.toContain("SECRET");
  }
});

test("a request whose turn is cut at the step limit ends as failed", async () => {
  const { open, model, run } = await desk();
  await open(["--name", "bot"], { env: { LLM_MAX_STEPS: "2" } });
  model.script = () => ({ call: { name: "search", input: {} } });
  const { code, stderr } = await run(["ask", "--to", "bot", "Review it."]);
  expect([code, stderr]).toEqual([5, expect.stringContaining("cut short")]);
});

test("a Read rule stops a command that names the file by a wildcard", async () => {
  const { project, model, ok } = await desk();
  await project({ ".env": "SECRET", "keys/prod/id": "SECRET", "a.txt": "PLAIN" });
  const denied = ["cat .env*", "cat .*", "cat {.env,a.txt}", "cat k*/*/i?", "cd keys && cat */id"];
  const commands = [...denied, "cat *.txt", "echo '.env*'"];
  const results = scriptCalls(
    model,
    commands.map((command) => ["shell", { command }]),
  );
  await ok(["agent", "-p", "Go.", "--mode", "allow-all", "--deny", "Read(.env)", "--deny", "Read(keys/prod/id)"]);
  expect(results).toEqual(
    [...denied.map(() => "denies this"), "PLAIN", ".env*"].map((text) => expect.stringContaining(text)),
  );
});
