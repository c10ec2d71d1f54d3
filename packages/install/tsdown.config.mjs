import { bundle } from "../../tsdown.base.mjs";

export default {
  ...bundle(["src/index.ts", "src/internal.ts"]),
  // Its main file is UMD, whose `require` calls a bundler cannot follow.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
};
