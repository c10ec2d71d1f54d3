import { join } from "node:path";
import type { Adapter } from "@bridge-harness/install";
import { skillIn } from "@bridge-harness/skills";

const tiny: Adapter = {
  name: "tiny",
  title: "Tiny",
  program: "tiny",
  launch: ["tiny"],
  module: import.meta.url,
  userOnly: true,
  // What the host cannot do. The suite shows that it does all the rest.
  gaps: {
    limitEnd: "Its errors have no time.",
    compaction: "Tiny never compacts.",
    clearing: "Tiny has no /clear.",
    dialogs: "Tiny never asks the person anything.",
  },
  files: ({ root }) => ({ folder: join(root, ".tiny"), skills: join(root, ".tiny", "skills") }),
  // This only describes. The installer writes, and derives dry runs, upgrades and uninstalling from it.
  install({ files, node, packageFolder }) {
    const loader = `import { createPlugin } from ${JSON.stringify(join(packageFolder, "dist", "plugin.js"))};

export default createPlugin(${JSON.stringify({ node })});
`;
    return [
      { kind: "file", path: join(files.folder, "plugins", "bridge-harness.mjs"), value: loader },
      skillIn(join(files.folder, "skills")),
    ];
  },
};

/** What `bridge-harness setup PACKAGE` looks for. */
export const adapters: readonly Adapter[] = [tiny];
