import { statSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { withoutSecrets } from "@bridge-harness/core/guards";
import { isWithin, realPath } from "@bridge-harness/core/internal";
import type { Headless, RequestUsage, TurnResult } from "@bridge-harness/headless/internal";
import { messageOf } from "@bridge-harness/system";
import { type OwnPrices, type Spending, spendingOf, totalOf } from "@bridge-harness/usage/internal";
import { cutShort, runTurn } from "@bridge-harness/workers";
import { type Finding, readAnswer } from "./answer.ts";
import type { Change } from "./change.ts";
import { rulesIn, withCheckout } from "./checkout.ts";
import { promptFor, reviewerRole } from "./prompt.ts";

export interface Reviewer {
  readonly name: string;
  readonly backend: Headless;
  readonly model?: string;
}

export type Verdict = "approved" | "rejected" | "failed";

export interface Opinion {
  readonly host: string;
  readonly model?: string;
  readonly verdict: Verdict;
  /** With `failed`: why it could not review. */
  readonly failure?: string;
  readonly summary: string;
  readonly findings: readonly Finding[];
  readonly seconds: number;
  readonly usage: Spending;
}

export interface Review {
  /** One rejection outranks any failure, so that a gate which tolerates an outage lets no rejected change through. */
  readonly verdict: Verdict;
  readonly change: Pick<Change, "name" | "base" | "commit" | "files" | "leftOut">;
  readonly reviews: readonly Opinion[];
  readonly usage: Spending;
}

export type Progress = { readonly host: string } & (
  | { readonly type: "tool" }
  | { readonly type: "done"; readonly opinion: Opinion }
);

export interface ReviewOptions {
  readonly env: NodeJS.ProcessEnv;
  /** What the person wants looked at. */
  readonly focus?: string;
  /** For each reviewer. */
  readonly timeoutSeconds?: number;
  readonly prices?: OwnPrices;
  /** Fails those that are still at it. */
  readonly signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

/** All review at once, and none sees another's answer. Whatever goes wrong with one of them is its opinion's `failure`. */
export async function review(
  change: Change,
  reviewers: readonly [Reviewer, ...Reviewer[]],
  options: ReviewOptions,
): Promise<Review> {
  const reviews = await withCheckout(change, options.env, (folder) =>
    Promise.all(
      reviewers.map(async (reviewer) => {
        const opinion = await opinionOf(reviewer, change, folder, options);
        options.onProgress?.({ type: "done", host: reviewer.name, opinion });
        return opinion;
      }),
    ),
  );
  const { name, base, commit, files, leftOut } = change;
  const verdicts = reviews.map(({ verdict }) => verdict);
  return {
    verdict: verdicts.includes("rejected") ? "rejected" : verdicts.includes("failed") ? "failed" : "approved",
    change: { name, base, commit, files, leftOut },
    reviews,
    usage: totalOf(reviews.map(({ usage }) => usage)),
  };
}

async function opinionOf(reviewer: Reviewer, change: Change, cwd: string, options: ReviewOptions): Promise<Opinion> {
  const { name: host, backend } = reviewer;
  const { env, signal, timeoutSeconds } = options;
  const startedAt = performance.now();
  const requests = new Map<string | number, RequestUsage>();
  let result: TurnResult | undefined;
  let failure: string | undefined;
  try {
    result = await runTurn(backend, {
      cwd,
      env,
      signal,
      timeoutSeconds,
      model: reviewer.model,
      permissions: "read",
      denyRules: () => rulesIn(cwd, change),
      system: reviewerRole,
      prompt: promptFor(change, options.focus),
      onUpdate: ({ type }) => type === "tool-start" && options.onProgress?.({ type: "tool", host }),
      onUsage: (request) => requests.set(request.id ?? requests.size, request),
    });
    if (result.stopReason) failure = cutShort(result.stopReason);
  } catch (error) {
    failure = signal?.aborted ? "it was interrupted." : messageOf(error);
  }
  const seconds = Math.round((performance.now() - startedAt) / 100) / 10;
  const model = result?.model || reviewer.model;
  const answer = readAnswer(withoutSecrets(result?.content ?? "", env), (typed) => fileNamed(typed, change, cwd));
  if (!answer.verdict) failure ??= "its answer does not end with APPROVED or REJECTED.";
  // A turn that failed before it told of any request may still have cost something, so its figures are unknown.
  const spent = requests.size > 0 ? [...requests.values()] : [result?.usage ?? {}];
  const usage = await spendingOf(
    spent.map((request) => ({ model, ...request })),
    options.prices,
  );
  const verdict = failure === undefined && answer.verdict ? answer.verdict : "failed";
  return { host, model, ...answer, verdict, failure, seconds, usage };
}

/** A model may give a path as the diff has it, or from the top of the disk. A deleted file is only in the change. */
function fileNamed(typed: string, { files }: Change, cwd: string): string | undefined {
  const root = realPath(cwd);
  for (const spelling of [typed, typed.replace(/^[ab]\//, "")]) {
    if (files.includes(spelling)) return spelling;
    try {
      const path = realPath(resolve(root, spelling));
      if (isWithin(root, path) && statSync(path).isFile()) return relative(root, path).replaceAll(sep, "/");
    } catch (error) {
      // Prose is no path, in any of the ways in which a system can say so.
      if (!(error instanceof Error && "code" in error)) throw error;
    }
  }
  return undefined;
}
