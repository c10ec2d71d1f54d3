import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { write } from "../landing/stage.ts";
import { stage } from "../workers/stage.ts";

/** A repository with one commit, and a scripted model for the built-in agent. */
export async function reviewStage(files = {}) {
  const staged = await stage();
  const { box } = staged;
  const git = (...args: string[]) =>
    execFileSync("git", args, { cwd: box.cwd, env: box.env, encoding: "utf8", stdio: "pipe" }).trim();
  const edit = (changed) => write(box.cwd, changed);
  const commit = (message: string, changed = {}) => {
    edit(changed);
    git("add", "--all");
    git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", message);
  };
  git("init", "-b", "main");
  commit("Start", { "retry.js": "export const limit = 3;\n", ...files });
  /** Every file of the project, git's own included. */
  const snapshot = () =>
    Object.fromEntries(
      readdirSync(box.cwd, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => join(entry.parentPath, entry.name))
        .map((path) => [relative(box.cwd, path), readFileSync(path, "base64")]),
    );
  return { ...staged, git, edit, commit, snapshot };
}
