// Tests outside the packages run the built command and hosts' installed copies, which must not be stale.
import { pnpm } from "./bootstrap.mjs";

export function setup() {
  // `npm test` has just built, and so has the first project that this ran for.
  if (!process.env.BRIDGE_TESTS_BUILT) pnpm(["run", "build"], ["ignore", "ignore", "inherit"]);
  process.env.BRIDGE_TESTS_BUILT = "1";
}
