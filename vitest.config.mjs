import { defineConfig } from "vitest/config";
import { sourceAliases } from "./scripts/source-aliases.mjs";

const slow = ["tests/{hosts,packaging,dashboard,faults,windows}/**/*.test.ts"];
const exclude = ["**/node_modules/**", "**/dist/**", ".cache/**", "tests/windows/cases/**"];
// `npm run test:windows` runs those cases on Windows itself. Only Linux runs them under Wine.
if (process.platform !== "linux") exclude.push("tests/windows/**");
// `npm test` names those that only repeat others, and those whose programs it could not get.
exclude.push(...(process.env.BRIDGE_TESTS_LEFT_OUT?.split(",").filter(Boolean) ?? []));
const globalSetup = "./scripts/build-for-tests.mjs";
// Node loads the built packages itself, as it does for a user, and far sooner than through Vite.
const server = { deps: { external: [/\/dist\//] } };

// Deadlines only end a test that has already failed, so they allow for a loaded machine.
export default defineConfig({
  test: {
    // Most tests wait for timers and other processes, so there are more of these than cores.
    maxWorkers: 4,
    projects: [
      {
        resolve: { alias: sourceAliases() },
        test: {
          name: "unit",
          include: ["{packages,brokers,adapters}/*/test/**/*.test.ts"],
          exclude,
          testTimeout: 90_000,
        },
      },
      {
        test: {
          name: "quick",
          globalSetup,
          server,
          include: ["tests/**/*.test.ts"],
          exclude: [...exclude, ...slow],
          testTimeout: 90_000,
          hookTimeout: 90_000,
          expect: { poll: { timeout: 30_000, interval: 25 } },
        },
      },
      {
        test: {
          name: "slow",
          globalSetup,
          server,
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
