import { bundle } from "../../tsdown.base.mjs";

export default bundle({ index: "src/index.ts", queue: "src/queue/main.ts", reviewers: "src/settings/reviewers.ts" });
