import { bundle } from "../../tsdown.base.mjs";

export default {
  ...bundle({
    index: "src/index.ts",
    background: "src/background.ts",
    files: "src/files.ts",
    http: "src/http.ts",
    json: "src/json/index.ts",
    processes: "src/processes/index.ts",
    sockets: "src/sockets.ts",
  }),
  // Its main file is UMD, whose `require` calls a bundler cannot follow.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  // write-file-atomic reads `__filename`, which an ES module does not have.
  shims: true,
};
