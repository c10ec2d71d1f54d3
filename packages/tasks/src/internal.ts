export { isCalledFor } from "./audience.ts";
export { tasksOf } from "./feature.ts";
export * from "./index.ts";
