import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { keep, serviceFile } from "@bridge-harness/keeper";
import { provideProgram } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { launchdAgent } from "../../packages/keeper/src/service.ts";
import { homeWith } from "./home.ts";

test.runIf(process.platform === "linux")(
  "systemd accepts the unit, which holds no secret and starts what is kept",
  async () => {
    const { box, job, run, start } = await homeWith();
    box.env.BRIDGE_HOME = join(box.home, 'a "100%" $home');
    // This machine's own systemd is left alone.
    const calls = join(box.root, "calls");
    chmodSync(await box.write(join(box.root, "bin", "systemctl"), `#!/bin/sh\necho "$@" >> ${calls}\n`), 0o755);
    await keep(box.env, job);
    await run(["keeper", "stop"]);

    expect(await run(["keeper", "install"], { env: { BRIDGE_NOTIFY_URL: "http://127.0.0.1:1/s3cret" } })).toMatchObject(
      { code: 0 },
    );
    const [file, analyze] = [serviceFile(box.env), await provideProgram("systemd-analyze")];
    const unit = readFileSync(file, "utf8");
    expect(readFileSync(calls, "utf8")).toMatch(/^--user enable bridge-harness-keeper-\w{8}\.service\n$/);
    expect(unit).not.toContain("s3cret");
    expect(await box.run([analyze, "verify", file])).toMatchObject({ code: 0, stdout: "", stderr: "" });

    const words = (line) => line.match(/"(\\.|[^"\\])*"/g).map((word) => JSON.parse(word).replaceAll("%%", "%"));
    const command = words(/^ExecStart=.*/m.exec(unit)[0]).map((word) => word.replaceAll("$$", "$"));
    const variables = unit.match(/^Environment=.*/gm).flatMap(words);
    const before = (await run(["keeper", "logs"])).stdout.match(/started job/g).length;
    box.spawn(["/usr/bin/env", "-i", ...variables, ...command]);
    await expect.poll(async () => (await run(["keeper", "status"])).stdout).toMatch(/job +running/);
    expect([before, (await start(1)).env.BRIDGE_HOME]).toEqual([1, box.env.BRIDGE_HOME]);

    expect(await run(["keeper", "uninstall"])).toMatchObject({ code: 0 });
    expect(existsSync(file)).toBe(false);
  },
);

test("a path stays text in the launchd agent", () => {
  const agent = launchdAgent({ label: "l", command: ["/a&b/<node>"], variables: { HOME: "/x y" }, log: "/log" });
  expect(agent).toContain("<array><string>/a&#38;b/&#60;node&#62;</string></array>");
  expect(agent).toContain("<key>HOME</key><string>/x y</string>");
});
