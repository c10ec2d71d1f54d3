import { bundle } from "../../tsdown.base.mjs";

// write-file-atomic reads `__filename`.
export default { ...bundle(["src/index.ts", "src/sidecar.ts"]), shims: true };
