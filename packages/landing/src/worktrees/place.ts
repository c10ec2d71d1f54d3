import { createHash } from "node:crypto";
import { join } from "node:path";
import { projectRoot } from "@bridge-harness/core/internal";
import { ownWorktree } from "./mark.ts";

/** The person's checkout: that of `cwd`, or the one that it was made from if it is a worktree of ours. */
export function sourceOf(cwd: string): string {
  return ownWorktree(cwd)?.source ?? projectRoot(cwd);
}

/** Beside the person's checkout, on the branch `agent/NAME`. No two names get the same place. */
export function worktreePlace(name: string, cwd: string): { readonly folder: string; readonly branch: string } {
  const slug = slugOf(name);
  return { folder: join(`${sourceOf(cwd)}.worktrees`, slug), branch: `agent/${slug}` };
}

/** A name as a folder and a branch can have it. One that has to change gains a digest of what it was. */
export function slugOf(name: string): string {
  if (/^[\p{L}\p{N}]+(?:[._-][\p{L}\p{N}]+)*$/u.test(name) && !name.endsWith(".lock")) return name;
  const words = name.match(/[\p{L}\p{N}]+/gu) ?? [];
  return [...words, createHash("sha256").update(name).digest("hex").slice(0, 6)].join("-");
}
