import { mkdir, readFile, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { OverlayFs } from "just-bash";
import { aboutSimulatedShell, type Site, simulatedShell, type Workspace } from "./workspace.ts";

const mostBytes = 25_000_000;

/** The workspace of a mode: the real machine, guarded by the gate. The person may change the mode in mid-turn. */
export function openMachine(site: Site): Workspace {
  const { root, gate } = site;
  return {
    root,
    get realShell() {
      return gate.access !== "plan";
    },
    get rules() {
      return gate.access === "plan"
        ? `You are in plan mode: change nothing. Study the project, then answer with a plan. ${aboutSimulatedShell}`
        : "Your changes are written to the project, and the shell is the machine's own. The person may be asked " +
            "before a call runs. If one is refused, do not reach for the same end another way.";
    },
    async read(path) {
      const found = await stat(path);
      if (!found.isFile()) throw new Error(`${path} is not a file.`);
      if (found.size > mostBytes) throw new Error(`${path} is over the limit of ${mostBytes} bytes.`);
      return readFile(path);
    },
    async write(path, text) {
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, text);
    },
    simulate: simulatedShell(new OverlayFs({ root, mountPoint: root, readOnly: true }), site),
    patch: async () => "",
  };
}
