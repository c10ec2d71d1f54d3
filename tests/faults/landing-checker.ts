// Judges a run from git alone: the board only says which tasks are called done.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

export const check = `! grep -rq BROKEN work && test -z "$(cat numbers/* | sort | uniq -d)"`;

/** `record` is the repository whose branch counts, `clones` are where the work was done, and `scratch` is a free path. */
export function checkLanding({ record, clones, branch, scratch, env }, board, events): string[] {
  const git = (cwd: string, ...args: string[]) =>
    execFileSync("git", args, { cwd, env, encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 30 }).trim();
  const lines = (cwd: string, ...args: string[]) =>
    git(cwd, ...args)
      .split("\n")
      .filter(Boolean);
  const faults = [];

  const tips = lines(record, "reflog", "--format=%H", `refs/heads/${branch}`).reverse();
  git(record, "clone", "--quiet", "--shared", "--no-checkout", ".", scratch);
  const history = lines(record, "rev-list", "--reverse", `refs/heads/${branch}`);
  for (const tip of tips.filter((each) => !history.includes(each))) faults.push(`the branch has lost its tip ${tip}`);
  for (const tip of new Set([...tips, ...history])) {
    git(scratch, "checkout", "--quiet", "--force", tip);
    const { status } = spawnSync(check.replace(/^sleep \S+/, ""), { shell: true, cwd: scratch, env });
    if (status !== 0) faults.push(`the tip ${tip} fails the check`);
  }

  const format = "--format=%x00%(trailers:key=Task,valueonly,separator=%x20)";
  const commits = git(record, "log", "--reverse", "--name-only", format, `refs/heads/${branch}`)
    .split("\0")
    .slice(1)
    .map((text) => ({ trailer: text.split("\n")[0], text }));
  const ledger = git(record, "show", `${branch}:ledger`).split("\n");
  const approved = new Set(events.flatMap(({ type, task }) => (type === "approved" ? task : [])));
  const placeOf = (id: string) => commits.findIndex(({ trailer }) => trailer === id);
  for (const { id, state, title, after } of board) {
    const wanted = Number(state === "done");
    const counts = [
      commits.filter(({ trailer }) => trailer === id).length,
      commits.filter(({ text }) => text.includes(`\nwork/${id}/`)).length,
      ...(title === "conflict" ? [ledger.filter((line) => line === id).length] : []),
    ];
    const wrong = counts.find((count) => count !== wanted);
    if (wrong !== undefined) faults.push(`${id} is ${state}, and is on the branch ${wrong} times`);
    if (wanted && !approved.has(id)) faults.push(`${id} landed with no approval`);
    if (wanted && after.some((each) => placeOf(each) > placeOf(id))) faults.push(`${id} landed too early`);
  }

  const kept = new Set(
    clones.flatMap((clone) => lines(clone, "rev-list", "--objects", "--all").map((line) => line.split(" ")[1])),
  );
  const worktrees = clones.flatMap((clone) =>
    lines(clone, "worktree", "list", "--porcelain").flatMap((line) => /^worktree (.*)/.exec(line)?.[1] ?? []),
  );
  for (const { piece } of events.filter(({ type }) => type === "wrote")) {
    if (!kept.has(piece) && !worktrees.some((root) => existsSync(join(root, piece)))) faults.push(`${piece} is gone`);
  }
  for (const { agent, detail } of events.filter(({ type }) => type === "failed"))
    faults.push(`${agent} crashed: ${detail}`);
  return faults;
}
