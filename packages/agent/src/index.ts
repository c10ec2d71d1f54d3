import type { Headless } from "@bridge-harness/headless";

/** The built-in agent. It runs in the caller's process, and loads its libraries at the first turn. */
export const modelHeadless: Headless = {
  name: "model",
  accepts: ["maxOutputTokens"],
  offersTools: true,
  run: async (turn) => (await import("./headless.ts")).runHeadless(turn),
};
