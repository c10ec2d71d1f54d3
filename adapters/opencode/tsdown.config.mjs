import { bundle } from "../../tsdown.base.mjs";

export default bundle(["src/index.ts", "src/shell.ts", "src/launch.ts", "src/server.ts", "src/tui.ts", "src/bin.ts"]);
