import { existsSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { denierOf, hasSecretName, rulesOfIgnoreFile } from "@bridge-harness/core/guards";
import type { Environment } from "@bridge-harness/headless";
import { runGit } from "@bridge-harness/system";
import { isWithin } from "./needs.ts";

export type PathTest = (path: string) => Promise<boolean>;

const notARepository = 128;
const listIgnored = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];

/**
 * Whether a path is in `.git`, or git ignores it. Each repository, nested ones too, is asked once, so make a new test
 * for each turn. Outside a repository, `.gitignore` files still count, and so does a name such as `.env`. A working
 * folder that is itself ignored was chosen by the person, and counts as outside.
 */
export function ignoredIn({ cwd, top }: { readonly cwd: string; readonly top: string }, env: Environment): PathTest {
  const [inRepository, inFolder] = [ignoredUnder(top, env), ignoredUnder(cwd, env)];
  return async (path) => (isWithin(cwd, path) && (await inRepository(cwd)) ? inFolder : inRepository)(path);
}

function ignoredUnder(top: string, env: Environment): PathTest {
  const tests = new Map<string, Promise<FolderTest>>();
  function testIn(folder: string): Promise<FolderTest> {
    const test = tests.get(folder) ?? learn(folder);
    tests.set(folder, test);
    return test;
  }

  async function learn(folder: string): Promise<FolderTest> {
    const outer = folder === top ? { ignores: hasSecretName, byGit: false } : await testIn(dirname(folder));
    if (folder !== top && outer.ignores(folder)) return { ignores: () => true, byGit: true };
    const listed = existsSync(join(folder, ".git")) ? await askGit(folder, env) : undefined;
    if (listed) return { ignores: (path) => listed.has(fold(path)), byGit: true };
    if (outer.byGit) return outer;
    const denier = denierOf(existsSync(folder) ? rulesOfIgnoreFile(join(folder, ".gitignore")) : []);
    return { ignores: (path) => outer.ignores(path) || [path, join(path, "*")].some(denier), byGit: false };
  }

  return async (path) => {
    if (!isWithin(top, path) || relative(top, path) === "") return false;
    return fold(relative(top, path)).split(sep).includes(".git") || (await testIn(dirname(path))).ignores(path);
  };
}

/** Judges the entries of one folder. */
interface FolderTest {
  ignores(path: string): boolean;
  readonly byGit: boolean;
}

async function askGit(repository: string, env: Environment): Promise<Set<string> | undefined> {
  const args = ["-c", "core.fsmonitor=false", "--git-dir=.git", ...listIgnored];
  const { code, stdout } = await runGit(repository, args, { env, answers: [0, notARepository] });
  const names = stdout.toString().split("\0").filter(Boolean);
  return code === 0 ? new Set(names.map((name) => fold(join(repository, name.replace(/\/$/, ""))))) : undefined;
}

/** Some file systems take any letter case, and either form of an accent. */
function fold(path: string): string {
  return path.normalize("NFC").toLowerCase();
}
