export { tasksOf } from "./feature.ts";
export * from "./index.ts";
