import { existsSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { derivedId } from "../protocol/ids.ts";
import { fold } from "../protocol/names.ts";
import { commonFolderOf, gitFolderOf, textOf } from "./git-files.ts";
import { projectOf, projectRoot } from "./project.ts";
import { parseRemote } from "./remote.ts";
import { remoteUrlOf } from "./remote-config.ts";

/** One git worktree or clone. */
export interface Checkout {
  readonly root: string;
  readonly gitFolder: string;
  /** Differs for each checkout, on any machine. */
  readonly id: string;
  readonly repository: string;
  /** What its remote, or else its main worktree, is called. */
  readonly repositoryName: string;
  /** What comes before that in the remote's or the folder's path. */
  readonly owner: string;
}

interface Source {
  /** Ends with the repository's owner and name. */
  readonly path: string;
  /** What makes it unique. */
  readonly identity: readonly string[];
}

const projectFile = "bridge-harness-project";

/** Of folders that were cloned from each other. Remotes can form a ring. */
const longestChain = 8;

/** Nothing outside git. */
export function checkoutOf(folder: string): Checkout | undefined {
  const root = projectRoot(folder);
  if (!existsSync(join(root, ".git"))) return undefined;
  const gitFolder = gitFolderOf(root);
  const { path, identity } = sourceOf(commonFolderOf(gitFolder), []);
  // Containers often have one machine id and one path, which leaves the inode to tell them apart.
  const id = derivedId(machineId(), root, `${statSync(root, { bigint: true }).ino}`);
  const repositoryName = basename(path).replace(/\.git$/, "");
  const repository = keyOf(repositoryName, identity);
  return { root, gitFolder, id, repository, repositoryName, owner: basename(dirname(path)) };
}

/** For a folder that another agent names, which may be on another machine. A network share is never opened. */
export function localCheckout(folder: string): Checkout | undefined {
  const isHere = isAbsolute(folder) && !/^[\\/]{2}/.test(folder) && existsSync(folder);
  return isHere ? checkoutOf(folder) : undefined;
}

/** Puts whatever runs in this worktree in a project, until git removes the worktree. */
export function assignProject(worktree: string, project: string): void {
  writeFileSync(join(gitFolderOf(worktree), projectFile), `${project}\n`);
}

export function assignedProject({ gitFolder }: Checkout): string | undefined {
  return textOf(gitFolder, projectFile).slice(0, 255) || undefined;
}

/**
 * The key of a folder's repository, such as `api-3f9c2k8d1m4x`: the same for all its worktrees and clones, on any
 * machine. Outside git, the repository is the project, which `project` names if the folder does not.
 */
export function repositoryOf(folder: string, project?: string): string {
  return checkoutOf(folder)?.repository ?? projectAsRepository(project ?? projectOf(folder));
}

export function projectAsRepository(project: string): string {
  return keyOf(project, ["project", fold(project)]);
}

/** Commits would not do: a shallow or new clone lacks the first, and projects made from one template share it. */
function sourceOf(commonFolder: string, clones: readonly string[]): Source {
  const url = remoteUrlOf(commonFolder);
  if (!url) return localSource(commonFolder);
  const remote = parseRemote(url);
  if ("address" in remote) return { path: remote.address, identity: ["remote", remote.address] };
  const from = resolve(mainFolder(commonFolder), remote.folder);
  const found = [from, `${from}.git`].find((path) => existsSync(path)) ?? from;
  const next = commonFolderOf(existsSync(join(found, ".git")) ? gitFolderOf(found) : found);
  const chain = [...clones, commonFolder];
  if (!chain.includes(next) && chain.length < longestChain) return sourceOf(next, chain);
  return localSource(chain.slice(Math.max(0, chain.indexOf(next))).sort()[0] ?? commonFolder);
}

function localSource(commonFolder: string): Source {
  const main = mainFolder(commonFolder);
  return { path: main, identity: ["folder", machineId(), main] };
}

/** The first worktree, or a bare repository itself. */
function mainFolder(commonFolder: string): string {
  return basename(commonFolder).startsWith(".") ? dirname(commonFolder) : commonFolder;
}

function keyOf(name: string, identity: readonly string[]): string {
  const readable = fold(name).replace(/[^a-z0-9]+/g, "-");
  return `${readable.slice(0, 32).replace(/^-|-$/g, "") || "repository"}-${derivedId(...identity)}`;
}

/** Only Linux has one. A hostname would not do, as a Mac's changes with its network. */
function machineId(): string {
  return textOf("/etc/machine-id");
}
