import { bundle } from "../../tsdown.base.mjs";

const base = bundle();

export default {
  ...base,
  // Only the simulated `tar` loads these, and it is not offered.
  deps: { ...base.deps, neverBundle: ["node-liblzma", "@mongodb-js/zstd"] },
  // Its main file is UMD, whose `require` calls a bundler cannot follow.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
};
