import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Sandbox } from "@bridge-harness/testing";

/** Real git, in a sandbox. Folders are named from the sandbox's home. */
export function gitIn(box: Sandbox) {
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const git = (cwd: string, ...args: string[]) =>
    execFileSync("git", [...author, ...args], { cwd, env: box.env, encoding: "utf8", stdio: "pipe" }).trim();
  return {
    git,
    init(path: string, { remote = "", commit = true } = {}) {
      const root = join(box.home, path);
      mkdirSync(root, { recursive: true });
      git(root, "init", "-b", "main");
      if (remote) git(root, "remote", "add", "origin", remote);
      if (commit) {
        writeFileSync(join(root, "app.ts"), "one\n");
        git(root, "add", ".");
        git(root, "commit", "-m", "Start");
      }
      return root;
    },
    worktree(root: string, branch: string) {
      const folder = join(dirname(root), `api-${branch.replace("/", "-")}`);
      git(root, "worktree", "add", "-b", branch, folder);
      return folder;
    },
    clone(from: string, path: string, ...flags: string[]) {
      git(box.home, "clone", ...flags, from, path);
      return join(box.home, path);
    },
  };
}
