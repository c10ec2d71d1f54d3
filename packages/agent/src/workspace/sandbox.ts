import { posix } from "node:path";
import type { Permissions } from "@bridge-harness/headless";
import { MountableFs, ReadWriteFs } from "just-bash";
import { Draft } from "./draft.ts";
import { aboutSimulatedShell, type Site, simulatedShell, type Workspace } from "./workspace.ts";

/** The workspace of a `--permissions` level. Its files are the project's alone, and it follows no symbolic link. */
export function openSandbox(level: Permissions, site: Site): Workspace {
  const { root } = site;
  const draft = level === "read" ? new Draft(root) : undefined;
  const files = draft ?? new MountableFs({ mounts: [{ mountPoint: root, filesystem: new ProjectFiles({ root }) }] });
  const realShell = level === "full";
  return {
    root,
    realShell,
    rules: draft
      ? "Your changes do not reach the project. When you answer they are appended as a patch, so do not repeat " +
        `them, and the next request starts from the project's real files again. ${aboutSimulatedShell}`
      : `Your changes are written to the project. ${realShell ? "The shell is the machine's own." : aboutSimulatedShell}`,
    read: async (path) => Buffer.from(await files.readFileBuffer(path)),
    async write(path, text) {
      if (!path.startsWith(`${root}/`)) throw new Error(`${path} is outside the project.`);
      await files.mkdir(posix.dirname(path), { recursive: true });
      await files.writeFile(path, text);
    },
    simulate: simulatedShell(files, site),
    patch: async () => (await draft?.patch()) ?? "",
  };
}

/** The real project, but for `.git`: a hook or a setting written there would run outside the sandbox. */
class ProjectFiles extends ReadWriteFs {
  override async writeFile(...args: Parameters<ReadWriteFs["writeFile"]>): Promise<void> {
    refuseGit(args[0]);
    return super.writeFile(...args);
  }

  override async appendFile(...args: Parameters<ReadWriteFs["appendFile"]>): Promise<void> {
    refuseGit(args[0]);
    return super.appendFile(...args);
  }

  override async rm(...args: Parameters<ReadWriteFs["rm"]>): Promise<void> {
    refuseGit(args[0]);
    return super.rm(...args);
  }

  override async cp(...args: Parameters<ReadWriteFs["cp"]>): Promise<void> {
    refuseGit(args[1]);
    return super.cp(...args);
  }

  override async mv(from: string, to: string): Promise<void> {
    refuseGit(from, to);
    return super.mv(from, to);
  }

  override async link(from: string, to: string): Promise<void> {
    refuseGit(from, to);
    return super.link(from, to);
  }
}

function refuseGit(...paths: string[]): void {
  if (paths.some((path) => posix.normalize(path).toLowerCase().split("/").includes(".git"))) {
    throw new Error("EACCES: .git cannot be changed");
  }
}
