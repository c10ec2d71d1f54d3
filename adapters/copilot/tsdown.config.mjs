import { bundle } from "../../tsdown.base.mjs";

export default bundle(["src/index.ts", "src/launch.ts", "src/extension.ts", "src/bin.ts"]);
