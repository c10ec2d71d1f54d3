import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { provideProgram, until } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { contents, createWorld } from "../core/world.ts";

const answering = `console.log("ready: " + process.argv[1] + " " + process.env.MINE);
  require("node:readline").createInterface({ input: process.stdin }).on("line", () => console.log("@relay:peer here"));`;

async function withTmux() {
  const world = await createWorld();
  await world.box.addCommand("tmux", [await provideProgram("tmux")]);
  return world;
}

test("a detached program outlives the command, answers mail, keeps a log, and ends with its tmux", async () => {
  const { box, run, join: joinAs } = await withTmux();
  const peer = await joinAs("peer");
  const command = ["wrap", "--detach", "-n", "Night Owl", "--quiet", "0.3", "node", "-e", answering, "#(id) $x;"];
  const { code, stdout, stderr } = await run(command, { env: { MINE: "inherited" } });
  expect(code, stderr).toBe(0);
  const log = /Log: +(.*)/.exec(stdout)[1];
  const [attach, stop] = stdout.match(/tmux .*/g);

  await peer.send("night-owl", "anyone there?");
  expect(contents(await peer.read({ waitMs: 60_000 }))).toEqual(["here"]);
  expect(readFileSync(log, "utf8")).toMatch(/ready: #\(id\) \$x; inherited.*anyone there\?.*@relay:peer here/s);
  expect(statSync(log).mode & 0o777).toBe(0o600);
  expect((await box.run(attach.replace("attach", "capture-pane -p").split(" "))).stdout).toContain("@relay:peer here");
  expect(await run(command)).toMatchObject({ code: 1, stderr: expect.stringContaining(attach) });

  await box.run(stop.split(" "));
  await until("its last line", () => readFileSync(log, "utf8").includes("exited with code 129"));
  await until("it to end", () => !box.processes().some(({ command }) => command.includes("readline")));
});

test("a program that cannot start detached says why", async () => {
  const { run } = await withTmux();
  const complaint = async (...args) => (await run(["wrap", "--detach", ...args])).stderr;
  expect(await complaint("-n", "lost", "no-such-program")).toMatch(/^NO_SUCH_PROGRAM: "no-such-program"/);
  expect(await complaint("-n", "shell", "sh")).toContain("would run its mail as commands");
  expect(await complaint("node")).toContain("needs --name");
  expect(await complaint("-n", "unlogged", "--log", ".", "node")).toContain("cannot write the log");
});

test("--log adds each run to a file, and the program's output and exit code still pass through", async () => {
  const { box, run } = await createWorld();
  for (const word of ["first", "second"]) {
    const program = ["node", "-e", `console.log("${word}"); process.exitCode = 3`];
    expect(await run(["wrap", "--log", "logs/my run.log", ...program])).toMatchObject({
      code: 3,
      stdout: `${word}\r\n`,
    });
  }
  expect(readFileSync(join(box.cwd, "logs/my run.log"), "utf8")).toMatch(/started at .*first.*code 3.*second.*code 3/s);
});
