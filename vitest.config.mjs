import { defineConfig } from "vitest/config";

const slow = ["tests/{hosts,packaging,dashboard,faults,windows}/**/*.test.ts"];
const exclude = ["**/node_modules/**", "**/dist/**", ".cache/**", "tests/windows/cases/**"];
// `npm run test:windows` runs those cases on Windows itself. Only Linux runs them under Wine.
if (process.platform !== "linux") exclude.push("tests/windows/**");

// Deadlines only end a test that has already failed, so they allow for a loaded machine.
export default defineConfig({
  test: {
    maxWorkers: 3,
    projects: [
      {
        test: {
          name: "quick",
          include: ["{packages,brokers,adapters}/*/test/**/*.test.ts", "tests/**/*.test.ts"],
          exclude: [...exclude, ...slow],
          testTimeout: 90_000,
          hookTimeout: 90_000,
          expect: { poll: { timeout: 30_000, interval: 25 } },
        },
      },
      {
        test: {
          name: "slow",
          include: slow,
          exclude,
          testTimeout: 300_000,
          hookTimeout: 300_000,
          expect: { poll: { timeout: 60_000, interval: 100 } },
        },
      },
    ],
  },
});
