export type { ModelRequest, Quota } from "./counts/request.ts";
export { countRequests, noteQuota, usage } from "./feature.ts";
