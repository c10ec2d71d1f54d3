export * from "./index.ts";
export { describeAdded, describeTask, typedEdit } from "./task-wording.ts";
export { refuseUnknown } from "./tools/arguments.ts";
export { attachArgument, filesToAttach, isTextAttachment, showAttachment } from "./tools/attachments.ts";
export { describeMissing, describeSent, describeUnanswered } from "./wording.ts";
export { describeConflicts, describeLeftOut } from "./worktrees.ts";
