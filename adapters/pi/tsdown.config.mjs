import { bundle } from "../../tsdown.base.mjs";

export default {
  ...bundle(["src/index.ts", "src/launch.ts", "src/extension.ts", "src/worker-extension.ts", "src/bin.ts"]),
  // `pi install` finds a skill only by a path within the package.
  copy: [{ from: "../../packages/skills/agent-bridge/SKILL.md", to: "dist/skills/agent-bridge" }],
};
