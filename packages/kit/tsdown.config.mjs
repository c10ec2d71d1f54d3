import { bundle } from "../../tsdown.base.mjs";

export default bundle([
  "src/index.ts",
  "src/internal.ts",
  "src/tools/index.ts",
  "src/transcript/index.ts",
  "src/hooks/index.ts",
  "src/hooks/forward.ts",
]);
