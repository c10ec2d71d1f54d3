import { bundle } from "../../tsdown.base.mjs";

export default bundle({ index: "src/index.ts", internal: "src/internal.ts", kept: "src/phone/main.ts" });
