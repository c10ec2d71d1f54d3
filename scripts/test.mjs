// `npm test [-- --quick | --all] [-- VITEST ARGUMENTS]`
import { spawnSync } from "node:child_process";
import { bootstrap, pnpm } from "./bootstrap.mjs";

const quick = process.argv.includes("--quick");
const vitestArguments = process.argv.slice(2).filter((argument) => !["--quick", "--all"].includes(argument));
const repeats = process.argv.includes("--all") || vitestArguments.length > 0;
/** Each repeats, on one more host, version or system, what other files show. */
const repeatingFiles = [
  ...["omp", "opencode", "opencode-doctor", "gemini-wrapped", "ring", "broken-bridge"].map((name) => `hosts/${name}`),
  "packaging/registry",
  "windows/wine",
].map((name) => `tests/${name}.test.ts`);

bootstrap();
pnpm(["run", "lint"]);
pnpm(["run", "typecheck"]);
// What could not be installed fails the tests that need it. The rest still run, and the remedy is shown last.
for (const { message } of await provision()) process.on("exit", () => console.error(`\n${message}`));
const leftOut = filesThatCannotRun();
if (leftOut.length > 0) {
  process.on("exit", () => {
    console.error(`\nThese did not run, since they need micromamba on PATH:\n  ${leftOut.join("\n  ")}`);
    if (process.env.CI) process.exitCode = 1;
  });
}
if (!quick && !repeats) {
  process.on("exit", () => console.error("\n`npm run test:all` also repeats these tests on more hosts and brokers."));
}
const projects = quick ? ["--project", "unit", "--project", "quick"] : [];
pnpm(["exec", "vitest", "run", ...projects, ...vitestArguments], "inherit", {
  BRIDGE_TESTS_BUILT: "1",
  BRIDGE_TESTS_LEFT_OUT: [...leftOut, ...(repeats ? [] : repeatingFiles)].join(","),
  BRIDGE_TESTS_NO_REPEATS: repeats ? "" : "1",
});

/** Those that need a program which only conda-forge has for every system. */
function filesThatCannotRun() {
  const isMissing = (program) => spawnSync(program, ["--version"]).error !== undefined;
  if (!isMissing("micromamba")) return [];
  const lacksNode22 = process.versions.node.localeCompare("22.19", "en", { numeric: true }) < 0;
  const files = [
    isMissing("zellij") && ["hosts/spawn-zellij", "hosts/zellij-panes"],
    isMissing("ntfy") && ["hosts/phone"],
    isMissing("actionlint") && ["packaging/workflows"],
    lacksNode22 && ["hosts/qwen", "hosts/acp-workers", "hosts/ring", "hosts/broken-bridge", "gateway/conformance"],
    process.platform === "linux" && ["windows/wine"],
  ].flatMap((names) => names || []);
  return files.filter((name) => !quick || name.startsWith("gateway/")).map((name) => `tests/${name}.test.ts`);
}

/** Tests install what they lack by themselves. Doing it first keeps downloads out of their deadlines. */
async function provision() {
  const { hosts, provideProgram } = await import("../packages/testing/dist/index.js");
  const { provideRelease, releases } = await import("../tests/compatibility/releases.mjs");
  const { kilo } = await import("../tests/hosts/kilo.mjs");
  const { provideVerdaccio } = await import("../tests/packaging/registry.mjs");
  const { provideWindows } = await import("../tests/windows/wine.mjs");
  const programs = [
    "tmux",
    "nats-server",
    "mosquitto",
    "openssl",
    ...(process.platform === "linux" ? ["systemd-analyze"] : []),
    ...(quick ? [] : ["chromium", "firefox-esr", "curl", "zellij", "ntfy", "actionlint", "zsh", "fish"]),
  ];
  const downloads = Promise.allSettled([
    ...releases.map((release) => provideRelease(release)),
    ...(quick ? [] : [...[...Object.values(hosts), kilo].map((host) => host.provide()), provideVerdaccio()]),
  ]);

  const failures = [];
  // apt runs one install at a time.
  for (const name of programs) await provideProgram(name).catch((error) => failures.push(error));
  if (!quick && repeats && process.platform === "linux") await provideWindows().catch((error) => failures.push(error));
  for (const result of await downloads) if (result.status === "rejected") failures.push(result.reason);
  return failures;
}
