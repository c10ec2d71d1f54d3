import type { Headless } from "@bridge-harness/headless";

/** The built-in agent. It runs in the caller's process, and loads its libraries at the first turn. */
export const modelHeadless: Headless = {
  name: "model",
  accepts: ["maxOutputTokens"],
  offersTools: true,
  denyRules: async (place) => (await import("./headless.ts")).deniedFiles(place),
  run: async (turn) => (await import("./headless.ts")).runHeadless(turn),
};
