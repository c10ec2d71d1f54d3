import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Change } from "../../src/protocol.ts";
import { count, listed, shortCommit } from "../format.ts";
import { useBoards } from "../state/boards.ts";
import { broker, unknown } from "../state/live.ts";
import { act } from "../state/outcomes.ts";
import { commentsOf, keepReview, reviewOf, wordsOf } from "../state/reviews.ts";
import { call, causeOf } from "../state/server.ts";
import { go, linkTo, route } from "../state/view.ts";
import { Body } from "../text/body.tsx";
import { FileChange } from "./changed-file.tsx";
import { Action, awaitsVerdict } from "./controls.tsx";

/** Files that come after so many lines are closed at first. */
const mostLinesOpen = 6000;

interface Subject {
  readonly repository: string;
  readonly id: string;
}

/** A task's change. It stays the one that was opened until the person asks for a newer, and the verdict names its commit. */
export function ReviewDesk({ repository, id }: Subject) {
  const { boards } = useBoards({ repository, at: id, most: 0 });
  const task = boards?.flatMap(({ columns }) => columns.flatMap(({ tasks }) => tasks))[0];
  const shown = useSignal<Change | undefined>(undefined);
  const problem = useSignal<string | undefined>(undefined);
  async function load() {
    try {
      shown.value = await call("change", { repository, id });
      problem.value = undefined;
    } catch (error) {
      problem.value = causeOf(error);
    }
  }
  useEffect(() => {
    if (broker.value && !shown.value) void load();
  }, [broker.value, task?.commit]);

  const change = shown.value;
  const isStale = change && task && task.commit !== change.commit;
  const isOpen = Boolean(task && awaitsVerdict(task) && !isStale);
  const facts = [
    task?.assignee,
    task?.waiting ? `waits ${task.waiting}` : task?.step ? `step: ${task.step}` : task?.state,
    change && `commit ${shortCommit(change.commit)}`,
    change && count(change.files.length, "file"),
  ];
  let lines = 0;
  return (
    <main>
      <header class="heading">
        <h2 dir="auto">{`${id} ${task?.title ?? ""}`}</h2>
        <p>{listed(...facts)}</p>
        <a class="link" href={linkTo({ show: "tasks", repository, at: id })}>
          Back to the board
        </a>
      </header>
      {isStale && (
        <p class="banner" role="status">
          <span>This is no longer the task’s change.</span>
          {task.commit && <Action label="Show the new change" kind="quiet" run={load} />}
        </p>
      )}
      <div class="change" tabindex={0}>
        {(problem.value || !change) && <p class="beginning">{problem.value ?? unknown.value}</p>}
        {[task?.details, task?.result].map((text) => text && <Body text={text} />)}
        {change?.files.map((file) => {
          const isUnfolded = lines < mostLinesOpen;
          lines += file.lines.length;
          const key = `${change.commit} ${file.path}`;
          return (
            <FileChange key={key} file={file} commit={change.commit} isUnfolded={isUnfolded} mayComment={isOpen} />
          );
        })}
      </div>
      {change && isOpen && <Verdict repository={repository} id={id} commit={change.commit} />}
    </main>
  );
}

/** Only a rejection reaches the holder, so comments on lines rule out approving. */
function Verdict({ repository, id, commit }: Subject & { commit: string }) {
  const review = reviewOf(commit);
  const comments = commentsOf(review).length;
  const words = wordsOf(review);
  async function judge(what: string, approves: boolean) {
    const note = approves ? `Approved ${id}.` : `Sent ${id} back to its holder.`;
    if (!(await act(what, "judge", { repository, id, commit, approves, words }, note))) return;
    keepReview(commit, undefined);
    if (route.value.change === id) go({ show: "tasks", repository, at: id });
  }
  return (
    <div class="composer">
      <p class="answering">
        {comments > 0
          ? `Reject sends ${count(comments, "comment")} to the holder. To approve, first empty each one.`
          : "Press a line’s number to comment on it."}
      </p>
      <textarea
        rows={1}
        dir="auto"
        aria-label="Your review"
        aria-keyshortcuts="w"
        placeholder="Objections, or a remark"
        value={review.summary}
        onInput={({ currentTarget }) => keepReview(commit, { ...review, summary: currentTarget.value })}
      />
      <Action label="Reject" what={`Reject ${id}`} kind="danger" disabled={!words} run={(what) => judge(what, false)} />
      <Action
        label="Approve"
        what={`Approve ${id}`}
        kind="primary"
        disabled={comments > 0}
        run={(what) => judge(what, true)}
      />
    </div>
  );
}
