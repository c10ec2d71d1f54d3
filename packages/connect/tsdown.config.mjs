import { bundle } from "../../tsdown.base.mjs";

export default {
  ...bundle({ index: "src/index.ts", http: "src/http.ts", notifier: "src/notify/notifier.ts" }),
  // Its main file is UMD, whose `require` calls a bundler cannot follow.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
};
