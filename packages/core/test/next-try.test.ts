import { expect, test } from "vitest";
import { needsPerson } from "../src/identity/failure.ts";
import { judgeFailure } from "../src/wake/next-try.ts";

const hourMs = 3_600_000;

test.each([
  ["You've hit your 5-hour limit · resets 10:33am (UTC)", "limit"],
  ['429 {"error":{"message":"Slow down"}}', "limit"],
  ["400 Usage limit reached.", "limit"],
  ["RESOURCE_EXHAUSTED: Quota exceeded.", "limit"],
  ["API Error: 529 Overloaded", "passing"],
  ["unexpected status 503 Service Unavailable", "passing"],
  ["connect ECONNREFUSED 127.0.0.1:401", "passing"],
  ["stream disconnected before completion", "passing"],
  ["429 insufficient_quota: You exceeded your current quota", "lasting"],
  ["401 Incorrect API key", "lasting"],
  ["Not logged in · Please run /login", "lasting"],
  ["400 prompt is too long: 200429 tokens", "lasting"],
  ["request req_429-500 broke", "unknown"],
])("%s is %s", (cause, expected) => {
  const failure = judgeFailure(cause, undefined, 0);
  expect(failure.kind ?? (failure.retryAt ? "unknown" : "lasting")).toBe(expected);
  expect(needsPerson(failure)).toBe(expected === "lasting" || expected === "unknown");
});

test.each([
  ["Usage limit reached. Try again in ~12 min.", 720_000],
  ["Quota exceeded. Your quota will reset after 1h5m30s.", 3_930_000],
  ["Rate limit reached. Please retry in 1.5s", 1500],
  ["You've hit your usage limit. Try again in 2 hours 1 minute.", 7_260_000],
])("%s names its end", (cause, until) => {
  expect(judgeFailure(cause, undefined, 0).until).toBe(until);
});

function row(cause: string) {
  const failures = [judgeFailure(cause, undefined, 0)];
  for (let last = failures[0]; last.retryAt; failures.push(last))
    last = judgeFailure(cause, undefined, last.retryAt, last);
  return failures;
}

test("a limit with no end is tried after 30 s and at growing intervals, and needs the person after 24 hours", () => {
  const failures = row("429");
  expect(failures.slice(0, 7).map(({ at, retryAt }) => (retryAt - at) / 1000)).toEqual([
    30, 60, 120, 240, 480, 900, 900,
  ]);
  expect(failures.filter(needsPerson)).toEqual([failures.at(-1)]);
  expect(Math.round(failures.at(-1).at / hourMs)).toBe(24);
});

test("a provider that keeps failing is still tried once the person has been told", () => {
  expect(row("503").find(needsPerson)).toMatchObject({ at: 450_000, retryAt: 930_000 });
});

test("a limit that ends in more than 24 hours needs the person at once", () => {
  expect(needsPerson(judgeFailure("Stop.", { until: 24 * hourMs }, 0))).toBe(false);
  expect(needsPerson(judgeFailure("Stop.", { until: 25 * hourMs }, 0))).toBe(true);
});

test("a host that goes on by itself is left minutes to do so", () => {
  expect(judgeFailure("Stop.", { until: hourMs }, 0).retryAt).toBe(hourMs + 1000);
  expect(judgeFailure("Stop.", { until: hourMs, hostGoesOn: true }, 0).retryAt).toBe(hourMs + 300_000);
});
