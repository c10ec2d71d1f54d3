import { bundle } from "../../tsdown.base.mjs";

export default bundle({
  index: "src/index.ts",
  internal: "src/internal.ts",
  server: "src/server.ts",
  main: "src/main.ts",
  lock: "src/daemon/lock.ts",
});
