import { bundle } from "../../tsdown.base.mjs";

export default bundle(["src/index.ts", "src/broker/index.ts", "src/adapter/index.ts"]);
