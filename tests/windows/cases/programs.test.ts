import { existsSync } from "node:fs";
import { join } from "node:path";
import { hold } from "@bridge-harness/testing";
import cmdShim from "cmd-shim";
import { expect, test } from "vitest";
import { installPi, newAccount } from "./account.ts";

test("arguments pass a .cmd shim as they are, and a program in the current folder is not run", async () => {
  const { box } = await newAccount();
  const script = "#!/usr/bin/env node\nconsole.log(JSON.stringify(process.argv.slice(2)));\n";
  await cmdShim(await box.write(join(box.bin, "echo.js"), script), join(box.bin, "host"));
  await box.write(join(box.cwd, "host.cmd"), "@echo planted\r\n");
  const args = ['say "hi" & echo x > ran', "%PATH%", "two\nlines", "", "^!\\", "x".repeat(10_000)];
  expect(JSON.parse((await box.run(["host", ...args])).stdout)).toEqual(args);
  expect(existsSync(join(box.cwd, "ran"))).toBe(false);

  await box.write(join(box.bin, "plain.cmd"), "@echo %1\r\n");
  expect((await box.run(["plain", "word"])).stdout).toContain("word");
  expect(() => box.spawn(["plain", "two\nlines"])).toThrow(/batch file.*line break/);
});

test("invoke runs Pi through its .cmd shim, and a timeout ends it", async () => {
  const { box, attempt, bridge } = await newAccount();
  expect((await attempt("invoke", "pi", "Hi.")).stderr).toContain("HOST_NOT_FOUND");
  const model = await installPi(box, () => "Grüße");
  const prompt = 'Say "hi" & %PATH%\nin German.';
  expect(JSON.parse(await bridge("invoke", "pi", prompt, "--json")).content).toBe("Grüße");
  expect(model.requests[0].text).toContain(prompt);

  model.script = () => hold();
  expect((await attempt("invoke", "pi", "Hi.", "--timeout", "1")).stderr).toContain("TIMEOUT");
});

test("Pi is set up, passes doctor, and wakes to answer a request", async () => {
  const { box, bridge } = await newAccount();
  await installPi(box, (request) => (request.fresh.includes("Which colour?") ? "Blue." : "Idle."));
  await bridge("setup", "pi");
  expect(await bridge("doctor")).toContain("it loads the extension");

  box.spawn(["pi", "--mode", "rpc"], { env: { BRIDGE_AGENT_ID: "pia" } });
  const isWakeable = async () => JSON.parse(await bridge("agents", "--json")).some((agent) => agent.wakeable);
  await expect.poll(isWakeable, { interval: 1000, timeout: 180_000 }).toBe(true);
  expect(await bridge("ask", "--to", "pia", "Which colour?")).toContain("Blue.");
});
