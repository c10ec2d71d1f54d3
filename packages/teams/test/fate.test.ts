import { expect, test } from "vitest";
import { fateOf } from "../src/fate.ts";

const ending = (code: number, more = {}) => ({ wasClosed: false, code, at: 2000, screen: "", ...more });

test("a quit or a closed pane was meant, unless the machine has been restarted since", () => {
  for (const meant of [ending(0), ending(130), ending(129, { wasClosed: true })]) {
    expect(fateOf({ startedAt: 1000 }, meant, 0).wasMeant).toBe(true);
    expect(fateOf({ startedAt: 1000 }, meant, 3000)).toMatchObject({
      wasMeant: false,
      cause: "the machine was restarted",
    });
  }
  for (const crash of [undefined, ending(1), ending(137), ending(143)]) {
    expect(fateOf({ startedAt: 1000 }, crash, 0).wasMeant).toBe(false);
  }
});

test("only an error soon after resuming counts against the conversation", () => {
  const resumed = { startedAt: 1000, isResumed: true };
  const endings = [ending(1), ending(137), ending(1, { at: 600_000 }), undefined];
  expect(endings.map((each) => fateOf(resumed, each, 0).couldNotResume)).toEqual([true, false, false, false]);
  expect(fateOf({ startedAt: 1000 }, ending(1), 0).couldNotResume).toBe(false);
});
