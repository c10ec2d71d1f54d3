import { existsSync, readFileSync } from "node:fs";
import { chmod, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { ownWorktree, removeLanded, worktreeFor } from "@bridge-harness/landing";
import { createSandbox } from "@bridge-harness/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { gitIn } from "../repositories/git.ts";

async function repository() {
  const box = await createSandbox();
  onTestFinished(() => box.close());
  const { git, init, clone } = gitIn(box);
  const cwd = init("work/shop");
  const write = async (root, files) => {
    for (const [name, text] of Object.entries(files)) await box.write(join(root, name), text);
  };
  return {
    ...{ box, git, init, clone, cwd, write },
    add: (name, more = {}, env = {}) => worktreeFor({ name, cwd, ...more }, { ...box.env, ...env }),
    read: (...path) => readFileSync(join(...path), "utf8"),
    async commit(root, files) {
      await write(root, files);
      git(root, "add", "--all");
      git(root, "commit", "-m", Object.keys(files).join() || "Change");
    },
    hook: async (path, script) => chmod(await box.write(path, `#!/bin/sh\n${script}\n`), 0o755),
  };
}

describe("a new worktree", () => {
  test("has its submodules, nested ones too, from the copies at hand", async () => {
    const { git, init, cwd, add, read, commit, write } = await repository();
    const local = ["-c", "protocol.file.allow=always", "submodule"];
    const [proto, types] = [init("proto"), init("types")];
    git(proto, ...local, "add", types, "types");
    await commit(proto, { ".gitignore": ".env\n", ".worktreeinclude": ".env\n" });
    git(cwd, ...local, "add", proto, "vendor/my proto");
    git(cwd, ...local, "update", "--init", "--recursive");
    await commit(cwd, {});
    await write(cwd, { "vendor/my proto/.env": "inner" });
    for (const origin of [proto, types]) await rm(origin, { recursive: true });
    const settings = read(cwd, ".git/config");

    const { root, warning } = await add("api");
    expect(warning).toBeUndefined();
    expect(read(root, "vendor/my proto/types/app.ts")).toBe("one\n");
    expect(read(root, "vendor/my proto/.env")).toBe("inner");
    expect(git(join(root, "vendor/my proto"), "remote", "get-url", "origin")).toBe(proto);
    expect(git(root, "status", "--porcelain")).toBe("");
    expect(read(cwd, ".git/config")).toBe(settings);

    git(cwd, "submodule", "deinit", "--all", "--force");
    expect((await add("web")).warning).toMatch(/submodule "vendor\/my proto" could not be checked out/);
  });

  test("has the ignored files that a .worktreeinclude names, and no others", async () => {
    const { cwd, add, commit, write } = await repository();
    await commit(cwd, {
      ".gitignore": ".env*\n*.pem\ncache/\n",
      ".worktreeinclude": "# keys\r\n.env*\r\n!.env.live\r\ndraft.txt\r\ncache/\r\n",
      "apps/web/.worktreeinclude": "*.pem\n",
    });
    const copied = [".env", "apps/web/.env.local", "apps/web/dev key.pem", "cache/a/b"];
    const left = [".env.live", "draft.txt", "top.pem"];
    await write(cwd, Object.fromEntries([...copied, ...left].map((name) => [name, "x"])));
    const { root } = await add("api");
    expect([...copied, ...left].filter((name) => existsSync(join(root, name)))).toEqual(copied);
  });

  test.each(["--local", "--global"])("runs generated hooks that a %s core.hooksPath names", async (scope) => {
    const { git, cwd, add, commit, write, hook } = await repository();
    await write(cwd, { ".husky/_/.gitignore": "*" });
    await hook(join(cwd, ".husky/_/pre-commit"), "echo no lint >&2; exit 1");
    git(cwd, "config", scope, "core.hooksPath", ".husky/_");
    await expect(commit((await add("api")).root, { "a.ts": "" })).rejects.toThrow("no lint");

    await hook(join(cwd, "../hooks/pre-commit"), "exit 1");
    git(cwd, "config", scope, "core.hooksPath", "../hooks");
    expect((await add("web")).warning).toMatch(/run no hooks.*core\.hooksPath/);
  });

  test("works though a post-checkout hook fails, and is undone whole if the checkout does", async () => {
    const { git, cwd, add, read, commit, hook } = await repository();
    await hook(join(cwd, ".git/hooks/post-checkout"), "echo no tool >&2; exit 3");
    const { root, warning } = await add("api");
    expect([read(root, "app.ts"), warning]).toEqual(["one\n", expect.stringMatching(/post-checkout.*no tool/s)]);
    expect((await add("api")).root).toBe(root);

    await commit(cwd, { ".gitattributes": "*.ts filter=broken\n" });
    for (const [key, value] of Object.entries({ clean: "cat", smudge: "false", required: "true" }))
      git(cwd, "config", `filter.broken.${key}`, value);
    await expect(add("web")).rejects.toThrow(/SPAWN_FAILED.*smudge/s);
    expect([existsSync(`${cwd}.worktrees/web`), git(cwd, "branch", "--list", "agent/web")]).toEqual([false, ""]);
  });

  test("comes from the top of a bare clone", async () => {
    const { box, clone, cwd, add, read, git } = await repository();
    clone(cwd, "bare/.bare", "--bare");
    await box.write(join(box.home, "bare/.git"), "gitdir: ./.bare\n");
    const { root } = await add("api", { cwd: join(box.home, "bare") });
    expect([read(root, "app.ts"), git(root, "status", "--porcelain")]).toEqual(["one\n", ""]);
  });

  test("is entered at the folder that was asked for, also from another worktree of ours", async () => {
    const { cwd, add, commit } = await repository();
    await commit(cwd, { "apps/web/index.ts": "" });
    const { folder } = await add("web", { cwd: join(cwd, "apps/web") });
    expect(folder).toBe(`${cwd}.worktrees/web/apps/web`);
    expect(await add("kid", { cwd: folder })).toMatchObject({ folder: `${cwd}.worktrees/kid/apps/web`, source: cwd });
  });

  test("has a folder and a number of its own, whatever its name", async () => {
    const { cwd, add } = await repository();
    const made = [];
    for (const name of ["api.v2", "api_v2", "api-v2", "api/v2", "api..v2", "x.lock", "+"]) made.push(await add(name));
    expect(new Set(made.map(({ root }) => root)).size).toBe(7);
    expect(made.map(({ number }) => number)).toEqual([1, 2, 3, 4, 5, 6, 7]);
    expect((await add("api_v2")).number).toBe(2);
    expect(ownWorktree(cwd)).toBeUndefined();
  });

  test("can be made from a git hook", async () => {
    const { git, cwd, add } = await repository();
    const { root } = await add("api", {}, { GIT_INDEX_FILE: ".git/index", GIT_DIR: ".git", GIT_PREFIX: "" });
    expect([git(root, "status", "--porcelain"), git(cwd, "status", "--porcelain")]).toEqual(["", ""]);
  });
});

describe("a name that is used again", () => {
  test("gets a current base, and its unlanded work is kept and named", async () => {
    const { git, cwd, add, commit, write } = await repository();
    const { root } = await add("api");
    await commit(root, { "api.ts": "1" });
    git(cwd, "merge", "agent/api");
    for (const text of ["2", "3", "4"]) await commit(cwd, { "api.ts": text });
    expect((await add("api")).warning).toBeUndefined();
    expect(git(root, "rev-parse", "HEAD")).toBe(git(cwd, "rev-parse", "HEAD"));

    await commit(root, { "half.ts": "committed" });
    await write(root, { "new.ts": "uncommitted" });
    expect((await add("api")).warning).toMatch(/still has earlier work/);
    await commit(cwd, { "app.ts": "5" });
    const [kept] = /kept\/api-\w+/.exec((await add("api")).warning);
    expect(["half.ts", "new.ts"].map((name) => git(cwd, "show", `${kept}:${name}`))).toEqual([
      "committed",
      "uncommitted",
    ]);
    expect(git(root, "status", "--porcelain", "--branch")).toBe("## agent/api");
    expect(git(root, "rev-parse", "HEAD")).toBe(git(cwd, "rev-parse", "HEAD"));
  });

  test("works after its folder was deleted or moved, alone or with the repository", async () => {
    const { box, git, cwd, add, read, commit } = await repository();
    git(cwd, "worktree", "add", join(box.home, "unplugged"));
    await rm(join(box.home, "unplugged"), { recursive: true });
    await commit((await add("api")).root, { "api.ts": "mine" });
    await rm(`${cwd}.worktrees`, { recursive: true });
    expect(read((await add("api")).root, "api.ts")).toBe("mine");
    await rename(`${cwd}.worktrees`, join(box.home, "elsewhere"));
    expect(read((await add("api")).root, "api.ts")).toBe("mine");
    await rename(join(box.home, "work"), join(box.home, "moved"));
    const moved = join(box.home, "moved/shop");
    expect(git((await add("api", { cwd: moved })).root, "show", "HEAD:api.ts")).toBe("mine");
    expect(git(moved, "worktree", "list")).toContain("unplugged");
  });
});

test("cleaning removes only what we made for the team and has landed, squashed or rebased too", async () => {
  const { box, git, cwd, add, commit, write } = await repository();
  const into = "team/shop";
  git(cwd, "branch", into);
  const roots = {};
  for (const name of ["merged", "squashed", "rebased", "unlanded", "dirty", "locked", "busy"]) {
    roots[name] = (await add(name, { into })).root;
    if (["dirty", "locked", "busy"].includes(name)) continue;
    for (const text of ["1\n", "2\n"]) await commit(roots[name], { [name]: text });
  }
  await add("stranger");
  git(cwd, "branch", "task/t1", "agent/merged");
  git(cwd, "branch", "task/t2", "agent/unlanded");
  git(cwd, "checkout", into);
  git(cwd, "merge", "agent/merged");
  git(cwd, "cherry-pick", "main..agent/rebased");
  git(cwd, "merge", "--squash", "agent/squashed");
  await commit(cwd, {});
  await commit(cwd, { squashed: "later\n", rebased: "later\n" });
  git(cwd, "checkout", "main");
  await write(roots.dirty, { "notes.txt": "" });
  git(cwd, "worktree", "lock", roots.locked);

  const request = { cwd, into, branches: ["task/t1", "task/t2"], inUse: [roots.busy] };
  const { kept } = await removeLanded(request, box.env);
  expect(kept.map(({ what }) => what)).toEqual([roots.busy, roots.dirty, roots.locked, roots.unlanded, "task/t2"]);
  expect(git(cwd, "branch", "--format=%(refname:short)").split("\n").join(" ")).toBe(
    "agent/busy agent/dirty agent/locked agent/stranger agent/unlanded main task/t2 team/shop",
  );
  expect(Object.keys(roots).filter((name) => !existsSync(roots[name]))).toEqual(["merged", "squashed", "rebased"]);
});
