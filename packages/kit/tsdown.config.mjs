import { bundle } from "../../tsdown.base.mjs";

export default bundle(["src/index.ts", "src/install/index.ts", "src/headless/index.ts"]);
