// `npm test [-- --quick] [-- VITEST ARGUMENTS]`
import { bootstrap, pnpm } from "./bootstrap.mjs";

const quick = process.argv.includes("--quick");
const vitestArguments = process.argv.slice(2).filter((argument) => argument !== "--quick");

bootstrap();
pnpm(["run", "lint"]);
pnpm(["run", "typecheck"]);
// What could not be installed fails the tests that need it. The rest still run, and the remedy is shown last.
for (const { message } of await provision()) process.on("exit", () => console.error(`\n${message}`));
pnpm(["exec", "vitest", "run", ...(quick ? ["--project", "quick"] : []), ...vitestArguments]);

/** Tests install what they lack by themselves. Doing it first keeps downloads out of their deadlines. */
async function provision() {
  const { hosts, provideProgram } = await import("../packages/testing/dist/index.js");
  const { provideRelease, releases } = await import("../tests/compatibility/releases.mjs");
  const { provideVerdaccio } = await import("../tests/packaging/registry.mjs");
  const { provideWindows } = await import("../tests/windows/wine.mjs");
  const programs = [
    "tmux",
    "nats-server",
    "mosquitto",
    "openssl",
    ...(process.platform === "linux" ? ["systemd-analyze"] : []),
    ...(quick ? [] : ["chromium", "firefox-esr", "curl", "zellij", "actionlint", "zsh", "fish"]),
  ];
  const downloads = Promise.allSettled([
    ...releases.map((release) => provideRelease(release)),
    ...(quick ? [] : [...Object.values(hosts).map((host) => host.provide()), provideVerdaccio()]),
  ]);

  const failures = [];
  // apt runs one install at a time.
  for (const name of programs) await provideProgram(name).catch((error) => failures.push(error));
  if (!quick && process.platform === "linux") await provideWindows().catch((error) => failures.push(error));
  for (const result of await downloads) if (result.status === "rejected") failures.push(result.reason);
  return failures;
}
