import { bundle } from "../../tsdown.base.mjs";

export default bundle(["src/index.ts", "src/shell.ts", "src/plugin.ts", "src/editor-server.ts", "src/bin.ts"]);
