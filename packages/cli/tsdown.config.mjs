import { bundle } from "../../tsdown.base.mjs";

export default bundle(["src/index.ts", "src/main.ts", "src/bin/*.ts", "src/demo/{agent,task-agent,landing-agent}.ts"]);
