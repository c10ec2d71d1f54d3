import { posix } from "node:path";
import type { IFileSystem } from "just-bash";
import { type Need, toEdit, toRead } from "../permissions/needs.ts";
import type { Rule } from "../permissions/rules.ts";

/** What keeps files from the model. */
export interface FileGuard {
  readonly root: string;
  /** The rule that forbids it, if any. */
  denies(need: Need): Rule | undefined;
  /** It is left out of listings, and can be neither read nor changed. */
  hides?(path: string): Promise<boolean>;
  /** It can be read, and not changed. */
  protects?(path: string): boolean;
}

export type Confinement = Pick<FileGuard, "hides" | "protects">;

type Use = (root: string, path: string) => Need;

/** For each method, what it does to each path that it is given. */
const uses: Readonly<Record<string, readonly (readonly Use[])[]>> = {
  readFile: [[toRead]],
  readFileBytes: [[toRead]],
  readFileBuffer: [[toRead]],
  writeFile: [[toEdit]],
  appendFile: [[toEdit]],
  createExclusive: [[toEdit]],
  mkdir: [[toEdit]],
  chmod: [[toEdit]],
  rm: [[toEdit]],
  cp: [[toRead], [toEdit]],
  mv: [[toRead, toEdit], [toEdit]],
  link: [[toRead, toEdit], [toEdit]],
};
/** Given a folder, these act on all that is in it. */
const recursive = ["rm", "cp", "mv"];

/** A search, a glob or a folder reaches files that its command does not name, so each file is judged as it is used. */
export function guardFiles(files: IFileSystem, { root, denies, hides, protects }: FileGuard): IFileSystem {
  async function check(need: Need): Promise<void> {
    const { tool, subject: path = "" } = need;
    const rule = denies(need);
    if (rule) throw new Error(`EACCES: denied by ${rule.text}`);
    if (await hides?.(path))
      throw new Error(
        `EACCES: ${path} is out of your reach: git ignores it, a rule denies it, or it looks like a secret`,
      );
    if (tool === "Edit" && protects?.(path)) throw new Error(`EACCES: only the person may change ${path}`);
  }

  async function checkCall(method: string, paths: readonly string[]): Promise<void> {
    const [first = ""] = paths;
    for (const [index, path] of paths.entries())
      for (const use of uses[method]?.[index] ?? []) await check(use(root, path));
    if (!recursive.includes(method) || !(await files.exists(first)) || !(await files.lstat(first)).isDirectory) return;
    for (const name of await files.readdir(first)) {
      await checkCall(
        method,
        paths.map((path) => posix.join(path, name)),
      );
    }
  }

  async function shown<Entry extends string | { name: string }>(folder: string, entries: Entry[]): Promise<Entry[]> {
    const nameOf = (entry: string | { name: string }) => (typeof entry === "string" ? entry : entry.name);
    const hidden = await Promise.all(entries.map((entry) => hides?.(posix.join(folder, nameOf(entry)))));
    return entries.filter((_, index) => !hidden[index]);
  }

  return new Proxy(files, {
    get(target, key) {
      const member: unknown = Reflect.get(target, key);
      if (typeof member !== "function") return member;
      const method = String(key);
      if (method.startsWith("readdir"))
        return async (folder: string) => shown(folder, await member.call(target, folder));
      if (!Object.hasOwn(uses, method)) return member.bind(target);
      return async (...args: unknown[]) => {
        await checkCall(method, args.slice(0, uses[method]?.length).map(String));
        return member.apply(target, args);
      };
    },
  });
}
