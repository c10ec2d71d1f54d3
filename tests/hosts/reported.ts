import { usageOf } from "@bridge-harness/testing";
import { expect } from "vitest";

/** Holds the report of the ten-task run to what git has, and to what the model says that it was asked. */
export function checkReport(report, { git, model, ids }) {
  const { landed, notLanded, usage, rounds, delays } = report;
  const commits = git("log", "--reverse", "--first-parent", "--format=%H", "main..team/shop").split("\n");
  expect(landed.map(({ commit }) => commit)).toEqual(commits);
  expect([landed.map(({ id }) => id).sort(), notLanded]).toEqual([ids.toSorted(), []]);
  for (const { commit, size } of landed) {
    const stat = git("diff", "--shortstat", `${commit}^`, commit);
    const [files, added, removed] = ["file", "insertion", "deletion"].map((word) =>
      Number(new RegExp(`(\\d+) ${word}`).exec(stat)?.[1] ?? 0),
    );
    expect(size).toEqual({ files, added, removed });
  }
  expect(rounds).toBeGreaterThanOrEqual(4);
  expect(delays).toContainEqual(expect.objectContaining({ kind: "restart" }));

  // Hosts keep no record of their requests for a title.
  const turns = model.requests.filter(({ tools }) => tools.length > 0);
  expect(usage).toMatchObject(usageOf(turns));
  const input = (id) => landed.find((task) => task.id === id).usage.inputTokens;
  const ofBuildersAndReviewer = usageOf(turns.filter(({ api }) => api !== "anthropic")).inputTokens;
  expect(ids.reduce((all, id) => all + input(id), 0)).toBeLessThanOrEqual(ofBuildersAndReviewer);
  // A round is at least a command, `done` and a review, and the reviewer rejected t7 once.
  for (const id of ids) expect(input(id), id).toBeGreaterThanOrEqual(id === "t7" ? 600 : 300);
}
