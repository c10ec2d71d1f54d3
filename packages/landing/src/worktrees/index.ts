export { type PreparedWorktree, type WorktreeRequest, worktreeFor } from "./add.ts";
export { fillWorktree } from "./fill.ts";
export { hasLanded } from "./landed.ts";
export { type OwnWorktree, ownWorktree, worktreeVariables } from "./mark.ts";
export { worktreePlace } from "./place.ts";
export { type Cleaning, type CleaningRequest, removeLanded } from "./remove.ts";
export { snapshot } from "./uncommitted.ts";
