import { existsSync } from "node:fs";
import { readFile, symlink } from "node:fs/promises";
import { join } from "node:path";
import { borrowTools, lendTools } from "@bridge-harness/headless/internal";
import { expect, test } from "vitest";
import { denyRules } from "../../adapters/claude-code/src/deny-rules.ts";
import { createWorld } from "../core/world.ts";
import { gitIn } from "../repositories/git.ts";

/** Calls the tools as a host would. A failure is its text. */
function withTools(box, cwd, use) {
  const turn = { prompt: "", permissions: "edit", cwd, env: box.env, signal: new AbortController().signal };
  return lendTools(turn, denyRules, async ({ env, signal }) => {
    const tools = await borrowTools(env);
    const find = (name) => tools.find((tool) => tool.name === `project_${name}`);
    await use((name, input = {}) =>
      find(name)
        .call(input, signal)
        .catch(({ message }) => message),
    );
  });
}

async function fill(box, root, files) {
  for (const [path, content] of Object.entries(files)) await box.write(join(root, path), content);
}

test("a worker cannot edit its way past a rule, or read a new secret", async () => {
  const { box } = await createWorld();
  const root = gitIn(box).init("shop");
  const settings = { permissions: { deny: ["Edit(./schema.sql)"] } };
  await fill(box, root, {
    ".gitignore": "*.log\n",
    ".env.local": "PIN=1",
    "schema.sql": "PIN",
    ".claude/settings.json": settings,
  });
  await symlink(box.home, join(root, "out"));
  await symlink(join(box.home, "planted"), join(root, "dangling"));
  await withTools(box, root, async (call) => {
    const refused = [
      ".claude/settings.json",
      ".GIT/hooks/pre-commit",
      ".mcp.json",
      "schema.sql",
      "a.log",
      "out/x",
      "../x",
    ];
    for (const path of refused) expect(await call("write_file", { path, content: "x" }), path).toContain("NOT_ALLOWED");
    for (const content of ["", "*.logs\n", "*.log\n!a.log\n"]) {
      expect(await call("write_file", { path: ".gitignore", content })).toContain("may only gain lines");
    }
    for (const path of ["dangling/x", "dangling"]) await call("write_file", { path, content: "x" });
    expect(existsSync(join(box.home, "planted"))).toBe(false);
    expect(await call("delete_file", { path: ".gitignore" })).toContain("may only gain lines");
    expect(await call("write_file", { path: ".gitignore", content: "*.log\ndist\n" })).toContain("Saved");
    expect(await call("read_file", { path: ".env.local" })).toContain("looks like a secret");
    expect(await call("search_files", { pattern: "PIN" })).toBe("schema.sql:1:PIN");
    expect(await call("search_files", { pattern: "(" })).toContain("GIT_FAILED");
    expect(await call("read_file", {})).toMatch(/INVALID_INPUT.*path/);
  });
});

test("a worktree is under the deny rules of its main checkout", async () => {
  const { box } = await createWorld();
  const { init, worktree } = gitIn(box);
  const root = init("shop");
  await fill(box, root, { ".claude/settings.local.json": { permissions: { deny: ["Read(/app.ts)"] } } });
  await withTools(box, worktree(root, "review"), async (call) => {
    expect(await call("read_file", { path: "app.ts" })).toContain("is denied by Read(/app.ts)");
  });
});

test("outside git, hidden files stay closed; edits keep CRLF and take turns; a long file comes whole in pages", async () => {
  const { box } = await createWorld();
  const long = Array.from({ length: 5000 }, (_, index) => `line ${index + 1} é\n`).join("");
  await fill(box, box.cwd, { ".aws/config": "one", "my notes.txt": "one\r\ntwo\r\nthree\r\n", "src/long.txt": long });
  await withTools(box, box.cwd, async (call) => {
    expect(await call("list_files")).toBe("my notes.txt\nsrc/long.txt");
    expect(await call("search_files", { pattern: "^one" })).toBe("my notes.txt:1:one");
    expect(await call("read_file", { path: ".aws/config" })).toContain("is hidden");

    const edit = (old_text, new_text) => call("edit_file", { path: "my notes.txt", old_text, new_text });
    expect(await edit("t", "x")).toContain("2 times");
    await Promise.all([edit("one\ntwo", "$&\n2"), edit("three", "3")]);
    expect(await readFile(join(box.cwd, "my notes.txt"), "utf8")).toBe("$&\r\n2\r\n3\r\n");

    let read = "";
    for (let offset = "0"; offset; ) {
      const page = await call("read_file", { path: "src/long.txt", offset: Number(offset) });
      const [text, next] = page.split(/\n\[For the rest, call again with offset: (\d+)/);
      [read, offset] = [read + text, next];
    }
    expect(read).toBe(long);
    expect(await call("read_file", { path: "src/long.txt", line: 5000 })).toBe("line 5000 é\n");
  });
});
