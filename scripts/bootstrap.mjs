// Takes a fresh checkout to a built one with nothing but Node and npm.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const { packageManager } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
// On Windows `npx` is a batch file, and nothing that could run one is installed yet.
const [npx, ...npxArguments] =
  process.platform === "win32"
    ? [process.execPath, join(dirname(process.execPath), "node_modules", "npm", "bin", "npx-cli.js")]
    : ["npx"];

/**
 * Runs the pinned pnpm in the checkout, and exits with its code if it fails. npx puts it on `PATH`, where turbo looks.
 * @param {string[]} args
 * @param {import("node:child_process").StdioOptions} stdio
 * @param {Record<string, string>} variables
 */
export function pnpm(args, stdio = "inherit", variables = {}) {
  // An outer `npm install --global` or `npx --package` leaves settings that would redirect this npx.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_config_(global|location|package|call|dry_run)$/i.test(name),
  );
  const { status, error } = spawnSync(npx, [...npxArguments, "--yes", "--prefer-offline", packageManager, ...args], {
    cwd: root,
    env: {
      ...Object.fromEntries(inherited),
      ...variables,
      TURBO_TELEMETRY_DISABLED: "1",
      TURBO_NO_UPDATE_NOTIFIER: "1",
    },
    stdio,
  });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

/** Installs and builds. Progress goes to standard error, which leaves standard output to the command that follows. */
export function bootstrap() {
  const stdio = ["ignore", process.stderr, process.stderr];
  pnpm(["install", "--frozen-lockfile"], stdio);
  pnpm(["run", "build"], stdio);
}
