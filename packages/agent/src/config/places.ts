import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { bridgeHome } from "@bridge-harness/connect";
import { projectRoot } from "@bridge-harness/core/internal";
import type { Environment } from "@bridge-harness/headless";
import { realPath } from "../permissions/needs.ts";

/** Holds any of `settings.json`, `commands/`, `skills/`, `agents/`, `plugins/` and `prompts/`. */
export interface Folder {
  readonly path: string;
  /** The project, if this is one of its folders and not the user's. */
  readonly project?: string;
}

export interface Places {
  readonly cwd: string;
  readonly root: string;
  /** The top of the repository. It is above `root` for a package that is set up for an agent itself. */
  readonly top: string;
  readonly home: string;
  readonly user: string;
  /** What is kept about this project: trust, saved rules, memory and typed prompts. It is outside the project. */
  readonly state: string;
  /** A later one outranks an earlier one. */
  readonly folders: readonly Folder[];
}

/** Where text for the model comes from. */
export interface Sources {
  readonly places: Places;
  /** Whether a file must not reach the model, such as one that a rule denies. */
  keptOut(file: string): Promise<boolean>;
}

const projectFolders = [".claude", ".agents"];

export function placesOf(cwd: string, root: string, env: Environment): Places {
  const [user, project] = [join(bridgeHome(env), "agent"), realPath(root)];
  const top = realPath(projectRoot(project));
  const foldersOf = (project: string) => projectFolders.map((name) => ({ path: join(project, name), project }));
  return {
    top,
    cwd: realPath(cwd),
    root: project,
    home: realPath(env.HOME ?? homedir()),
    user,
    state: join(user, "projects", createHash("sha256").update(project).digest("hex").slice(0, 16)),
    folders: [{ path: user }, ...foldersDownTo(project, top).flatMap(foldersOf)],
  };
}

/** The nearest folder that is set up for an agent, from `cwd` up to the top of its git worktree. */
export function findProject(cwd: string): string {
  const top = projectRoot(cwd);
  for (let folder = realPath(cwd); folder !== top && folder !== dirname(folder); folder = dirname(folder)) {
    if ([...projectFolders, ".mcp.json"].some((name) => existsSync(join(folder, name)))) return folder;
  }
  return top;
}

/** From `top` down to `folder`, which lies in it. */
export function foldersDownTo(folder: string, top: string): string[] {
  return folder.length > top.length ? [...foldersDownTo(dirname(folder), top), folder] : [top];
}
