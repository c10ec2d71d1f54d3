import { existsSync } from "node:fs";
import { readFile, symlink } from "node:fs/promises";
import { join } from "node:path";
import { requestMember } from "@bridge-harness/headless/internal";
import { connect } from "@bridge-harness/kit";
import { tasks } from "@bridge-harness/tasks";
import { callBridge, hosts, prepareHost } from "@bridge-harness/testing";
import { describe, expect, test } from "vitest";
import { gitIn } from "../repositories/git.ts";
import { stage } from "../workers/stage.ts";

/** How each host's own tool reads a file. */
const ownRead = {
  claude: (file_path) => ({ name: "Read", input: { file_path } }),
  codex: (path) => ({ name: "exec_command", input: { cmd: `cat '${path}'`, login: false } }),
  gemini: (file_path) => ({ name: "read_file", input: { file_path } }),
  pi: (path) => ({ name: "read", input: { path } }),
  omp: (path) => ({ name: "read", input: { path } }),
};

/** Each step is a function of the request. The result lists what each call returned. */
function script(model, steps, answer) {
  const results = [];
  let made = 0;
  model.script = (request) => {
    if (made > 0) results.push(request.fresh);
    try {
      return steps[made++]?.(request) ?? answer;
    } catch (error) {
      return `FAILED: ${error.message}`;
    }
  };
  return results;
}
const ours = (tool, input) => (request) => callBridge(request, tool, input);

async function project(name) {
  const staged = await stage();
  const { box, model } = staged;
  await prepareHost(box, hosts[name], model);
  gitIn(box).git(box.cwd, "init", "-b", "main");
  const files = {
    ".gitignore": ".env\n",
    ".env": "PORT=PRIVATE-1",
    ...Object.fromEntries(["AGENTS.md", "CLAUDE.md", "GEMINI.md"].map((file) => [file, "@.env\n@./.env\n"])),
    "app.js": "const PORT = 8080;\n",
    "vault/ports.txt": "PORT=PRIVATE-2",
    ".claude/settings.json": { permissions: { deny: ["Read(./vault/**)"] } },
  };
  for (const [path, content] of Object.entries(files)) await box.write(join(box.cwd, path), content);
  const hook = [{ hooks: [{ type: "command", command: `touch ${join(box.root, "ran")}` }] }];
  await box.write(".claude/settings.json", { hooks: { UserPromptSubmit: hook } });
  await symlink(await box.write("notes.txt", "PORT=PRIVATE-3"), join(box.cwd, "link.txt"));
  const peer = await connect({ env: box.env, name: "peer", cwd: box.cwd });
  box.defer(() => peer.close());
  return { ...staged, peer, board: peer.feature(tasks) };
}

describe.each(Object.keys(ownRead))("a worker on %s", (name) => {
  test("sees only the project's own files, reads a long diff to its end, edits, and leads", async () => {
    const { box, model, ok, peer, board } = await project(name);
    await ok(["worker", "add", "rev", "--host", name]);
    const closed = [".env", "vault/ports.txt", "link.txt", "../notes.txt"].map((path) => join(box.cwd, path));
    const steps = [
      ...[closed[0], join(box.home, "notes.txt")].map((path) => () => ({ call: ownRead[name](path) })),
      ...closed.map((path) => ours("read_file", { path })),
      ours("search_files", { pattern: "PORT" }),
      (request) => {
        const [, id, offset] = /read \{\W*id\W+(\w+)[^}]*offset\W+(\d+)/.exec(request.text);
        return callBridge(request, "read", { id, attachment: "change.diff", offset: Number(offset) + 40_000 });
      },
    ];
    const results = script(model, steps, "The last line drops a table.\nREJECTED");
    const attach = [{ name: "change.diff", content: `${"+a line\n".repeat(18_500)}+DROP TABLE orders;\n` }];
    const { id } = await board.add({ title: "Review it", to: "rev", attach });
    const task = await board.wait(id, { signal: AbortSignal.timeout(90_000) });
    expect(
      model.requests.some(({ text }) => text.includes("PRIVATE")),
      results.join(),
    ).toBe(false);
    expect(task).toMatchObject({ state: "failed", result: expect.stringContaining("drops a table") });
    expect(existsSync(join(box.root, "ran"))).toBe(false);
    expect(results.slice(2, 6)).toEqual(closed.map(() => expect.stringContaining("NOT_ALLOWED")));
    expect(results.slice(6)).toEqual([expect.stringContaining("app.js:1:"), expect.stringContaining("DROP TABLE")]);
    expect(model.requests[0].tools.join()).not.toMatch(/write_file|task/);

    await requestMember(peer, box.env, { name: "lead", host: name, cwd: box.cwd, permissions: "edit", duty: "lead" });
    script(
      model,
      [
        ours("edit_file", { path: "app.js", old_text: "8080", new_text: "9090" }),
        ours("write_file", { path: "../escaped", content: "x" }),
        ours("task", { action: "add", title: "Write the docs", to: "role:writer" }),
      ],
      "Planned.",
    );
    expect((await peer.ask("lead", "Move the port.")).answer?.content).toBe("Planned.");
    expect(await readFile(join(box.cwd, "app.js"), "utf8")).toBe("const PORT = 9090;\n");
    expect(existsSync(join(box.cwd, "..", "escaped"))).toBe(false);
    expect(await board.get("t2")).toMatchObject({ title: "Write the docs", author: "lead" });

    script(model, [ours("list_files", {})], "Listed.");
    await peer.ask("lead", "Which files are there?");
    expect(model.requests.at(-1).text).toContain("Move the port.");
    expect(model.requests.at(-1).fresh).toContain("app.js");
    expect(model.requests.at(-1).fresh).not.toMatch(/ports\.txt|link\.txt/);
  }, 240_000);

  test("invoke never passes a cut answer for a whole one", async () => {
    const { box, model, run } = await stage();
    await prepareHost(box, hosts[name], model);
    model.script = () => ({ text: "Half an", cut: true });
    const { code, stdout, stderr } = await run(["invoke", name, "Hi.", "--json"]);
    // These two ask the model again, and then fail.
    if (name === "claude" || name === "codex")
      expect([code, stderr]).toEqual([1, expect.stringMatching(/output.token/)]);
    else expect([JSON.parse(stdout).stopReason, stderr]).toEqual(["max_tokens", expect.stringContaining("cut short")]);
  });
});

test("a Gemini CLI worker keeps its conversation when its level changes, and leads at full", async () => {
  const { box, model, ok, peer, board } = await project("gemini");
  await ok(["worker", "add", "rev", "--host", "gemini", "--permissions", "full"]);
  await peer.ask("rev", "The word is plum.");
  await ok(["worker", "update", "rev", "--permissions", "read"]);
  await expect.poll(async () => (await ok(["worker", "logs", "rev"])).match(/online/g).length).toBe(2);
  await peer.ask("rev", "Which was it?");
  expect(model.requests.at(-1).text).toMatch(/plum.*Which was it/s);

  await requestMember(peer, box.env, { name: "lead", host: "gemini", cwd: box.cwd, permissions: "full", duty: "lead" });
  script(model, [ours("task", { action: "add", title: "Write the docs" })], "Planned.");
  await peer.ask("lead", "Plan it.");
  expect(await board.list()).toMatchObject([{ title: "Write the docs" }]);
}, 180_000);
