import { bundle } from "../../tsdown.base.mjs";

export default bundle(["src/index.ts", "src/internal.ts", "src/restarter.ts"]);
