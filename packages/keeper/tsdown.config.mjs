import { bundle } from "../../tsdown.base.mjs";

export default bundle({ index: "src/index.ts", keeper: "src/daemon/main.ts", kept: "src/kept/preload.ts" });
