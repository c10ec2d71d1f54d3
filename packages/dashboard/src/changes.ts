import { BridgeError, printable } from "@bridge-harness/system";
import type { Task } from "@bridge-harness/tasks";
import { parsePatch, type StructuredPatchHunk } from "diff";
import type { Change, ChangedFile, ChangedLine } from "./protocol.ts";

const longestDiff = 5_000_000;

/** Reads a task's change from the person's checkout, wherever the dashboard was started. */
export async function changeOf(task: Task, env: NodeJS.ProcessEnv): Promise<Change> {
  const { checkoutsOf, taskDiff } = await import("@bridge-harness/landing");
  const { id, repository, commit = "" } = task;
  const checkouts = checkoutsOf(repository, env);
  const elsewhere = new BridgeError("NO_CHANGE", `the work on task ${id} was started on another machine. Look there.`);
  const diff = await Promise.any(checkouts.map((folder) => taskDiff(task, folder, env))).catch(
    ({ errors: [cause = elsewhere] }: AggregateError) => Promise.reject(cause),
  );
  if (diff.length > longestDiff) {
    const remedy = `Run \`bridge-harness task diff ${id}\``;
    throw new BridgeError("INVALID_INPUT", `the change has more than ${longestDiff} characters. ${remedy}.`);
  }
  return { commit, files: filesOf(diff) };
}

/** Of a patch that git made. The parser passes over a file that has no lines, such as a renamed one, so each is parsed alone. */
export function filesOf(diff: string): ChangedFile[] {
  const patches = printable(diff).split(/(?<=\n)(?=diff --git )/);
  return patches.filter(Boolean).map((patch) => {
    const [title = "", ...header] = (patch.split(/\n(?:--- |@@ )/, 1)[0] ?? "").trimEnd().split("\n");
    return {
      path: pathOf(title, header),
      notes: header.filter((line) => !/^(?:index|similarity|rename to) /.test(line)),
      lines: parsePatch(patch).flatMap(({ hunks }) => hunks.flatMap(linesOf)),
    };
  });
}

/** The title names the file twice, and a name may hold spaces. */
function pathOf(title: string, header: readonly string[]): string {
  const renamed = header.find((line) => line.startsWith("rename to "))?.slice("rename to ".length);
  const names = title.slice("diff --git ".length);
  return renamed ?? names.slice((names.length + 1) / 2).replace("b/", "");
}

function linesOf({ oldStart, newStart, lines }: StructuredPatchHunk): ChangedLine[] {
  let [before, after] = [oldStart, newStart];
  const numbered = lines.map((text) => ({
    before: /^[- ]/.test(text) ? before++ : undefined,
    after: /^[+ ]/.test(text) ? after++ : undefined,
    text,
  }));
  return [{ text: `@@ line ${newStart}` }, ...numbered];
}
