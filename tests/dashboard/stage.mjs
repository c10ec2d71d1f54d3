// What the tests, the benchmark and the screenshot share. Plain JavaScript, so that Node 20 runs it as it is.
import { fileURLToPath } from "node:url";
import { connect } from "@bridge-harness/kit";
import { createSandbox, provideProgram } from "@bridge-harness/testing";
import { chromium, firefox } from "playwright-core";

const main = fileURLToPath(new URL("../../packages/cli/dist/main.js", import.meta.url));

/** A sandbox with the built command on its `PATH`, for a person called sam. */
export async function createStage() {
  const box = await createSandbox({ env: { USER: "sam" } });
  await box.addCommand("bridge-harness", [process.execPath, main]);
  return box;
}

/** Runs the command, and resolves once it has printed its address. */
export async function serveDashboard(box, { flags = ["--port", "0", "--no-open"], env } = {}) {
  const child = box.spawn(["bridge-harness", "dashboard", ...flags], { env });
  await child.printed("Ctrl-C");
  return { child, url: child.stdout.split("\n")[0] };
}

/** An agent in this process, which leaves when the sandbox closes. */
export async function joinAs(box, name, options = {}) {
  const agent = await connect({ env: box.env, cwd: box.cwd, id: name, ...options });
  box.defer(() => agent.close());
  return agent;
}

export async function launchBrowser(box, name = "Chromium") {
  const browser = await (name === "Firefox"
    ? // This channel speaks WebDriver BiDi, and so needs no build of Playwright's own.
      // Playwright 1.65 and later send `emulation.setMediaFeaturesOverride`, which Firefox ESR 153 does not know.
      firefox.launch({ channel: "moz-firefox", executablePath: await provideProgram("firefox-esr"), env: box.env })
    : chromium.launch({ executablePath: await provideProgram("chromium"), env: box.env }));
  box.defer(() => browser.close());
  return browser;
}
