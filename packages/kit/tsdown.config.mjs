import { bundle } from "../../tsdown.base.mjs";

export default bundle(["src/index.ts", "src/{install,headless,hooks,spawn}/index.ts", "src/hooks/forward.ts"]);
