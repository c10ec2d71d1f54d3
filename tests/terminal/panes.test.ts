import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { closePane, detectMultiplexer, isPaneOpen, openPane } from "@bridge-harness/terminal";
import { openTerminal } from "@bridge-harness/testing";
import { describe, expect, test } from "vitest";
import { paneCases } from "./pane-cases.ts";

test("the innermost kind of multiplexer is found first, and none is an error", async () => {
  expect(detectMultiplexer({ ZELLIJ: "0", TMUX: "t", CMUX_SOCKET_PATH: "c" })).toBe("cmux");
  expect(detectMultiplexer({ ZELLIJ: "0", TMUX: "t" })).toBe("tmux");
  expect(detectMultiplexer({ ZELLIJ: "0", TMUX: "" })).toBe("zellij");
  await expect(openPane({ title: "t", argv: ["true"], cwd: "/" }, {})).rejects.toThrow("NO_MULTIPLEXER");
});

describe("tmux", () => {
  const context = paneCases(async (box) => {
    const terminal = await openTerminal(box, ["sleep", "600"]);
    return { ...box.env, TMUX: (await terminal.tmux("display-message", "-p", "#{socket_path},#{pid},0")).trim() };
  });

  test("a later program with the same pid and pane id is left alone", async () => {
    const pane = await openPane({ title: "t", argv: ["sleep", "600"], cwd: "/" }, context.env);
    await closePane({ ...pane, started: "Thu Jan  1 00:00:00 1970" }, context.env);
    expect(await isPaneOpen(pane)).toBe(true);
  });
});

// cmux runs on macOS only. This stand-in records its calls, and gives typed text to a shell as cmux does.
const standIn = `
const fs = require("node:fs");
const log = process.env.CMUX_SOCKET_PATH;
const args = process.argv.slice(2);
fs.appendFileSync(log, JSON.stringify(args) + "\\n");
const calls = fs.readFileSync(log, "utf8").trim().split("\\n").map((line) => JSON.parse(line));
const pidFile = log + args[2];
if (args[0] === "new-pane") console.log("OK surface:" + calls.length + " pane:1 workspace:1");
if (args[0] === "close-surface") process.kill(Number(fs.readFileSync(pidFile, "utf8")), "SIGHUP");
if (args[0] === "send-key") {
  const shell = require("node:child_process").spawn("sh", ["-c", calls.at(-2)[3]], { detached: true, stdio: "ignore" });
  fs.writeFileSync(pidFile, String(shell.pid));
  shell.unref();
}
`;

describe("a stand-in for cmux", () => {
  const context = paneCases(async (box) => ({
    ...box.env,
    CMUX_SOCKET_PATH: join(box.root, "cmux-calls"),
    CMUX_BUNDLED_CLI_PATH: await box.addCommand("bundled-cmux", ["node", await box.write("cmux.cjs", standIn)]),
  }));

  test("is told to type nothing but the path of the launch script", async () => {
    const pane = await openPane({ title: "t", argv: ["sleep", "600"], cwd: "/" }, context.env);
    await closePane(pane, context.env);
    const calls = (await readFile(context.env.CMUX_SOCKET_PATH, "utf8")).trim().split("\n");
    expect(calls.slice(-4).map((line) => JSON.parse(line))).toEqual([
      ["new-pane", "--type", "terminal", "--direction", "down"],
      ["send", "--surface", pane.id, expect.stringMatching(/^exec \/bin\/sh \S+\/launch$/)],
      ["send-key", "--surface", pane.id, "Enter"],
      ["close-surface", "--surface", pane.id],
    ]);
  });
});
