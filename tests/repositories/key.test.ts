import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { repositoryOf } from "@bridge-harness/core/internal";
import { expect, test } from "vitest";
import { createWorld, entryOf } from "../core/world.ts";
import { gitIn } from "./git.ts";

test("worktrees, subfolders, links and clones of clones are one repository, with a remote or without", async () => {
  const { box } = await createWorld();
  const { init, worktree, clone } = gitIn(box);
  for (const [owner, remote] of [
    ["acme", "git@example.com:acme/api.git"],
    ["solo", ""],
  ]) {
    const root = init(`${owner}/api`, { remote });
    mkdirSync(join(root, "src"));
    symlinkSync(root, join(box.home, `${owner}-link`));
    const bare = clone(root, `${owner}/bare.git`, "--bare");
    const folders = [
      join(root, "src"),
      join(box.home, `${owner}-link`),
      worktree(root, "login"),
      clone(bare, `${owner}/copy`, "--origin", "home"),
      clone(pathToFileURL(root).href, `${owner}/shallow`, "--depth=1"),
    ];
    expect(repositoryOf(root)).toMatch(/^api-\w{12}$/);
    expect(folders.map((folder) => repositoryOf(folder))).toEqual(folders.map(() => repositoryOf(root)));
  }
});

test("every spelling of a remote gives one key, and other remotes give others", async () => {
  const { box } = await createWorld();
  const { git, init } = gitIn(box);
  const root = init("api", { remote: "none", commit: false });
  const keyFor = (url: string) => {
    git(root, "remote", "set-url", "origin", url);
    return repositoryOf(root);
  };
  const groups = [
    [
      "git@example.com:acme/api.git",
      "example.com:/acme/api",
      "ssh://git@ssh.example.com:443/acme/api.git",
      "https://Example.com/Acme/API/",
      "https://ann:se;cr@t@example.com/acme/api.git?token=made-up#main",
    ],
    ["git@ssh.dev.example.com:v3/acme/shop/api", "https://acme@dev.example.com/acme/shop/_git/api"],
    ["git@example.com:ann/api.git"],
    ["git@example.org:acme/api.git"],
  ].map((urls) => [...new Set(urls.map(keyFor))]);
  expect(groups.map((keys) => keys.length)).toEqual([1, 1, 1, 1]);
  expect(new Set(groups.flat()).size).toBe(4);
});

test("a remote that is written through a shorthand is the same repository, and a mirror changes nothing", async () => {
  const { box } = await createWorld();
  const { git, init } = gitIn(box);
  const plain = init("plain/shop", { remote: "https://example.com/acme/shop" });
  const key = repositoryOf(plain);
  const short = init("short/shop", { remote: "ex:acme/shop" });
  git(short, "config", "include.path", await box.write("urls", '[url "git@example.com:"]\n\tinsteadOf = ex:\n'));
  git(plain, "config", "url.https://mirror.example.org/.insteadOf", "https://example.com/");
  expect([repositoryOf(short), repositoryOf(plain)]).toEqual([key, key]);
});

test("a fork is a repository of its own until its config names the original", async () => {
  const { box } = await createWorld();
  const { git, init } = gitIn(box);
  const original = init("acme/api", { remote: "https://example.com/acme/api" });
  const fork = init("ann/api", { remote: "https://example.com/ann/api" });
  git(fork, "remote", "add", "upstream", "https://example.com/acme/api");
  expect(repositoryOf(fork)).not.toBe(repositoryOf(original));
  git(fork, "config", "bridge-harness.repository", "git@example.com:acme/api.git");
  expect(repositoryOf(fork)).toBe(repositoryOf(original));
});

test("namesakes with no remote differ, a first commit changes nothing, and odd remotes do no harm", async () => {
  const { box } = await createWorld();
  const { git, init, clone } = gitIn(box);
  const [acme, globex] = [init("acme/api", { commit: false }), init("globex/api", { commit: false })];
  const key = repositoryOf(acme);
  expect(repositoryOf(globex)).not.toBe(key);
  git(acme, "commit", "--allow-empty", "-m", "Start");
  expect(repositoryOf(acme)).toBe(key);

  const copy = clone(acme, "copy");
  git(acme, "remote", "add", "copy", copy);
  expect(repositoryOf(copy)).toBe(repositoryOf(acme));
  rmSync(acme, { recursive: true });
  expect(repositoryOf(copy)).toBe(key);

  rmSync(join(globex, ".git"), { recursive: true });
  writeFileSync(join(globex, ".git"), "gitdir: \0nowhere\n");
  expect(repositoryOf(globex)).toMatch(/^[a-z0-9-]+$/);
});

test("outside git, the repository is the project", async () => {
  const world = await createWorld();
  const ann = await world.join("ann");
  expect(ann.self).toMatchObject({ repository: repositoryOf(world.box.cwd), branch: undefined });
  await ann.useProject("Other");
  expect(ann.self.repository).toBe(repositoryOf(world.box.cwd, "other"));
  expect(ann.self.repository).not.toBe(repositoryOf(world.box.cwd));
});

test("the roster follows an agent's branch, and holds nothing of a remote's credentials", async () => {
  const world = await createWorld();
  const { git, init, worktree } = gitIn(world.box);
  const cwd = worktree(init("api", { remote: "https://ann:made-up-secret@example.com/acme/api" }), "feature/Login");
  const ann = await world.join("ann", { cwd });
  const bridge = world.observe();
  expect(await entryOf(bridge, "ann")).toMatchObject({ repository: repositoryOf(cwd), branch: "feature/Login" });
  expect(JSON.stringify(await bridge.agents())).not.toContain("made-up-secret");

  const branch = async () => (await entryOf(bridge, "ann")).branch;
  git(cwd, "switch", "-c", "tax");
  await expect.poll(branch).toBe("tax");
  await expect.poll(() => ann.self.branch).toBe("tax");
  git(cwd, "switch", "--detach");
  await expect.poll(branch).toBeUndefined();
});
