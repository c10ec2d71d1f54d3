import type { ChangedLine } from "../../src/protocol.ts";
import { kept } from "./kept.ts";

export interface Comment {
  readonly path: string;
  readonly line: ChangedLine;
  readonly text: string;
}

/** What the person has written about one commit, and has not sent. */
export interface Review {
  readonly summary: string;
  /** By {@link placeOf}. */
  readonly comments: Readonly<Record<string, Comment | undefined>>;
}

const reviews = kept<Record<string, Review | undefined>>("reviews", {});

export const reviewOf = (commit: string): Review => reviews.value[commit] ?? { summary: "", comments: {} };

export function keepReview(commit: string, review: Review | undefined): void {
  reviews.value = { ...reviews.value, [commit]: review };
}

export const placeOf = (path: string, { before, after }: ChangedLine): string =>
  after ? `${path}:${after}` : `${path}, removed line ${before}`;

export const commentsOf = ({ comments }: Review): Comment[] =>
  Object.values(comments).flatMap((comment) => (comment?.text.trim() ? comment : []));

/** As the holder gets it. Each comment quotes its line, whose number may have changed by then. */
export function wordsOf(review: Review): string {
  const comments = commentsOf(review).map(
    ({ path, line, text }) => `${placeOf(path, line)}\n    ${line.text.slice(0, 200).trimEnd()}\n${text.trim()}`,
  );
  return [review.summary.trim(), ...comments].filter(Boolean).join("\n\n");
}
