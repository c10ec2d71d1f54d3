import { bundle } from "../../tsdown.base.mjs";

export default bundle([
  "src/index.ts",
  "src/shell.ts",
  "src/launch.ts",
  "src/bin.ts",
  "src/server.ts",
  "src/tickets.ts",
]);
