import { posix } from "node:path";
import type { Permissions } from "@bridge-harness/headless";
import type { FileLimits } from "@bridge-harness/headless/internal";
import { MountableFs, ReadWriteFs } from "just-bash";
import type { PathTest } from "../permissions/ignored.ts";
import { holdsSettings } from "../permissions/needs.ts";
import { Draft } from "./draft.ts";
import { type Confinement, guardFiles } from "./guarded-files.ts";
import { aboutSimulatedShell, type Site, simulatedShell, type Workspace } from "./workspace.ts";

/**
 * The workspace of a `--permissions` level. Its files are the project's alone, and it follows no symbolic link. Below
 * `full` it lacks what git ignores, and `edit` cannot change the files that decide what the next turn may see.
 */
export function openSandbox(level: Permissions, site: Site, ignored: PathTest, limits?: FileLimits): Workspace {
  const { root } = site;
  const realShell = level === "full";
  const draft = level === "read" ? new Draft(root) : undefined;
  const files = draft ?? new MountableFs({ mounts: [{ mountPoint: root, filesystem: new ReadWriteFs({ root }) }] });
  const confinement: Confinement = {
    hides: async (path) => !realShell && ((await ignored(path)) || (limits?.hides(path) ?? false)),
    protects: (path) =>
      level === "edit" &&
      (holdsSettings(root, path) || limits?.protects(path) || posix.basename(path).toLowerCase() === ".gitignore"),
  };
  // The gate has judged the one file that `read` or `write` is given.
  const named = guardFiles(files, { root, denies: () => undefined, ...confinement });
  return {
    root,
    realShell,
    rules: draft
      ? "Your changes do not reach the project. When you answer they are appended as a patch, so do not repeat " +
        `them, and the next request starts from the project's real files again. ${aboutSimulatedShell}`
      : `Your changes are written to the project. ${realShell ? "The shell is the machine's own." : aboutSimulatedShell}`,
    read: async (path) => Buffer.from(await named.readFileBuffer(path)),
    async write(path, text) {
      if (!path.startsWith(`${root}/`)) throw new Error(`${path} is outside the project.`);
      if (!(await named.exists(posix.dirname(path)))) await named.mkdir(posix.dirname(path), { recursive: true });
      await named.writeFile(path, text);
    },
    simulate: simulatedShell(files, site, confinement),
    patch: async () => (await draft?.patch()) ?? "",
  };
}
