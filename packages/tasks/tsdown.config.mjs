import { bundle } from "../../tsdown.base.mjs";

export default bundle(["src/index.ts", "src/internal.ts", "src/holder-watch.ts", "src/steward.ts", "src/last-line.ts"]);
