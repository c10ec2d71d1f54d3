import { defineConfig } from "vitest/config";

// What runs on Windows itself, or under Wine.
export default defineConfig({
  test: {
    include: ["tests/windows/cases/*.test.ts", "tests/embedded/conformance.test.ts"],
    maxWorkers: 2,
    testTimeout: 600_000,
    hookTimeout: 600_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
  },
});
