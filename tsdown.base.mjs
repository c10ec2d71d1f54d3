import { defineConfig } from "tsdown";
import { licenceNotices } from "./scripts/licence-notices.mjs";

/**
 * How every package is built. Its `dependencies` stay imports. Its `devDependencies` are bundled:
 * each agent pays for our start-up, and a bundle loads in half the time.
 * @param {string[] | Record<string, string>} entry
 */
export function bundle(entry = ["src/index.ts"]) {
  return defineConfig({
    entry,
    platform: "node",
    target: "node20.19",
    fixedExtension: false,
    dts: { oxc: true },
    deps: { onlyBundle: false },
    plugins: [licenceNotices()],
    logLevel: "warn",
  });
}

/**
 * A script that a host starts for every hook. It is one CommonJS file, which Node starts soonest.
 * @param {string} entry
 */
export function commandHook(entry) {
  const deps = {
    onlyBundle: false,
    alwaysBundle: ["@bridge-harness/kit/forward-hook", "@bridge-harness/system/sockets"],
  };
  return { ...bundle([entry]), format: "cjs", dts: false, plugins: [], deps };
}
