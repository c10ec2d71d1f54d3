import { bundle } from "../../tsdown.base.mjs";

// Built apart, so that the targets, which every agent loads, are one small file.
export default [bundle({ index: "src/index.ts", poster: "src/poster.ts" }), bundle(["src/targets.ts"])];
