export { listTasks, tasks, watchTasks } from "./feature.ts";
export type { NewTask, Outcome, Taken, Task, TaskBoard, TaskEdit, TaskState, Verdict } from "./task.ts";
