import { bundle } from "../../tsdown.base.mjs";

export default {
  ...bundle(["src/index.ts", "src/internal.ts"]),
  // write-file-atomic reads `__filename`, which an ES module does not have.
  shims: true,
};
