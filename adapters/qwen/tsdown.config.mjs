import { bundle, commandHook } from "../../tsdown.base.mjs";

export default [
  bundle(["src/index.ts", "src/shell.ts", "src/launch.ts", "src/bin.ts", "src/server.ts"]),
  commandHook("src/hook.ts"),
];
