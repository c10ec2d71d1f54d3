import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { copyFile, mkdir, readdir, readFile, readlink, rename, rm, symlink, writeFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { hasCode } from "./errors.ts";
import { isWindows } from "./platform.ts";

/** On Windows, the file in a mirror that names the folder which it mirrors. */
const marker = ".mirror-of";

/** The name of the folder beside it that `link` stands for, if any. */
export async function linkedFolder(link: string): Promise<string | undefined> {
  if (isWindows) return existsSync(join(link, marker)) ? readFile(join(link, marker), "utf8") : undefined;
  return existsSync(link) ? readlink(link) : undefined;
}

/**
 * Makes `link` stand for the folder `name` beside it, with no moment at which it is missing. Programs that were
 * started through it can go on loading the files of the folder before, for as long as that is kept.
 */
export async function linkFolder(link: string, name: string): Promise<void> {
  if (isWindows) return mirror(link, name);
  const draft = join(dirname(link), `.${randomUUID()}`);
  await symlink(name, draft);
  await rename(draft, link);
}

/** Removes a file or folder. False if part of it stays: Windows keeps what a running program has loaded or works in. */
export async function removeFolder(path: string): Promise<boolean> {
  try {
    // A program that has just been told to end may need a moment.
    await rm(path, { recursive: true, force: true, maxRetries: isWindows ? 4 : 0 });
    return true;
  } catch (error) {
    if (isWindows && ["EBUSY", "EPERM", "ENOTEMPTY"].some((code) => hasCode(error, code))) return false;
    throw error;
  }
}

/** Windows cannot replace a link to a folder in one step, so there `link` is a folder that is updated file by file. */
async function mirror(link: string, name: string): Promise<void> {
  const [source, before] = [join(dirname(link), name), await linkedFolder(link)];
  const files = await filesIn(source);
  const changed: string[] = [];
  for (const file of files) {
    const [from, to] = [join(source, file), join(link, file)];
    await mkdir(dirname(to), { recursive: true });
    if (!existsSync(to)) await copyFile(from, to);
    else if (!(await readFile(from)).equals(await readFile(to))) changed.push(file);
  }
  // These come last, as they may import the new files. A library that is loaded can be renamed, but not overwritten.
  for (const file of changed) {
    const to = join(link, file);
    await copyFile(join(source, file), `${to}.new`);
    await rename(to, `${to}.${randomUUID()}`);
    await rename(`${to}.new`, to);
  }
  await writeFile(join(link, marker), name);
  const kept = new Set([marker, ...files, ...(before ? await filesIn(join(dirname(link), before)) : [])]);
  for (const file of await filesIn(link)) if (!kept.has(file)) await removeFolder(join(link, file));
}

async function filesIn(folder: string): Promise<string[]> {
  const entries = existsSync(folder) ? await readdir(folder, { recursive: true, withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isFile()).map((file) => relative(folder, join(file.parentPath, file.name)));
}
