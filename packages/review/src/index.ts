export { type Change, readChange, type Subject } from "./change.ts";
export { reviewMarkdown } from "./markdown.ts";
export { type Progress, type Review, type Reviewer, review } from "./review.ts";
export { savedReviewers, saveReviewers } from "./saved-reviewers.ts";
export { reviewText, verdictText } from "./text.ts";
