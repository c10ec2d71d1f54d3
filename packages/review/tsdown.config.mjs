import { bundle } from "../../tsdown.base.mjs";

export default bundle({ index: "src/index.ts" });
