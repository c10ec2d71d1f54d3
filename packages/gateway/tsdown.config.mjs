import { bundle } from "../../tsdown.base.mjs";

// write-file-atomic reads `__filename`.
export default { ...bundle({ index: "src/index.ts", "outside-agent": "src/outside/main.ts" }), shims: true };
