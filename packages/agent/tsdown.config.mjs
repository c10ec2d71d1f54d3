import { bundle } from "../../tsdown.base.mjs";

const base = bundle();

export default {
  ...base,
  // Only the simulated `tar` loads these, and it is not offered.
  deps: { ...base.deps, neverBundle: ["node-liblzma", "@mongodb-js/zstd"] },
};
