// The releases that today's code must stay compatible with, and a build of each.
import { execFile } from "node:child_process";
import { realpath, rm } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { installOnce } from "@bridge-harness/testing";

/** Oldest first. A new release is one more row. */
export const releases = [
  { version: "0.1.0", commit: "1471002d113698702161f5d038a8d7b70f9cb4c4" },
  { version: "0.1.0 with tasks", commit: "f343e9ad863d20ad7f4fc853600566e1a326079d" },
];

export const checkout = fileURLToPath(new URL("../..", import.meta.url));
const execute = promisify(execFile);

/** The folder of a release, built on first use from this repository's history, with its own lockfile and scripts. */
export async function provideRelease({ version, commit }, repository = checkout) {
  const link = await installOnce(`release-${commit.slice(0, 12)}`, async (cwd) => {
    const archive = join(cwd, "release.tar");
    await execute("git", ["archive", "--output", archive, commit], { cwd: repository }).catch((cause) => {
      throw new Error(
        `The tests build release ${version} from commit ${commit}, which git cannot read in ${repository}: ` +
          `${cause.stderr?.trim() || cause.message}\nA shallow clone gets it with \`git fetch --unshallow\`.`,
      );
    });
    await execute("tar", ["-xf", archive], { cwd });
    await rm(archive);
    const build = 'import("./scripts/bootstrap.mjs").then(({ bootstrap }) => bootstrap())';
    await execute(process.execPath, ["--eval", build], { cwd });
  });
  return realpath(link);
}
