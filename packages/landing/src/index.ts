export * from "./worktrees/index.ts";
