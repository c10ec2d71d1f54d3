import { bundle } from "../../tsdown.base.mjs";

export default bundle({
  index: "src/index.ts",
  internal: "src/internal.ts",
  guards: "src/guards/index.ts",
  uncommitted: "src/attachments/diff.ts",
  search: "src/history/search.ts",
  "stand-in": "src/stand-in/index.ts",
});
