export { heldBy, taskToWorkOn } from "./at-work.ts";
export { isCalledFor } from "./audience.ts";
export { expectBack, holdsTask, tasksOf } from "./feature.ts";
export * from "./index.ts";
