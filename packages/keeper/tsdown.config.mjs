import { bundle } from "../../tsdown.base.mjs";

export default bundle({
  index: "src/index.ts",
  attend: "src/attend.ts",
  keeper: "src/daemon/main.ts",
  kept: "src/kept/preload.ts",
});
