import { expect, test } from "vitest";
import { judge } from "../src/attention/rule.ts";

const minutes = (count: number) => count * 60_000;

function needsOf(agent: object) {
  const roster = [{ id: "ann", name: "ann", host: "host", status: "busy", since: 0, seenAt: 0, held: 0, ...agent }];
  const nothing = { own: [], open: [], failed: [], flagged: [], inspected: [], dismissed: [] };
  const facts = { ...nothing, now: minutes(45), roster, unread: new Map(), dialogs: new Map(), pausedForAll: false };
  return judge(facts as never).needs.map(({ kind }) => kind);
}

test("a busy agent needs the person after 30 minutes with no sign of life, unless it waits out a limit", () => {
  expect(needsOf({ quietSince: minutes(16) })).toEqual([]);
  expect(needsOf({ quietSince: minutes(15) })).toEqual(["silent"]);
  expect(needsOf({ quietSince: 0, failure: { cause: "429", at: 0, kind: "limit", retryAt: minutes(60) } })).toEqual([]);
});
