import { expect, test } from "vitest";
import { runWithFaults } from "./run.ts";
import { targets } from "./targets.ts";

const asked = JSON.parse(process.env.BRIDGE_TEST_FAULTS ?? "{}");
const { seed = 1, messages = 3000, faults = 29, brokers = Object.keys(targets) } = asked;

test.for(brokers)(
  `%s keeps its promises through ${faults} faults and ${messages} messages, with seed ${seed}`,
  { timeout: 300_000 + 5000 * faults + 10 * messages },
  async (broker) => {
    const started = performance.now();
    const { violations, figures } = await runWithFaults({ broker, seed, messages, faults });
    if (asked.seed !== undefined)
      console.log(broker, { ...figures, seconds: Math.round((performance.now() - started) / 1000) });
    expect(violations.slice(0, 20), `${violations.length} violations; see .cache/faults/`).toEqual([]);
    expect(figures.accepted).toBeGreaterThanOrEqual(messages);
    expect(figures.faults).toBe(faults);
    const exercised = [
      "fullDisks",
      "namesHeld",
      "reservationsHeld",
      "visitorsSweeps",
      "oddMessages",
      "replies",
      "closingWords",
      "failures",
    ];
    expect(exercised.filter((figure) => !(figures[figure] > 0))).toEqual([]);
  },
);
