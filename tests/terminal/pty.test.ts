import { createRequire } from "node:module";
import { attachTerminal } from "@bridge-harness/terminal";
import { createSandbox, openTerminal, type Sandbox, until } from "@bridge-harness/testing";
import { afterEach, beforeEach, describe, expect, test } from "vitest";

const entry = createRequire(import.meta.url).resolve("@bridge-harness/terminal/wrap");
const wrapper = `const { wrapHost } = await import(${JSON.stringify(entry)});
process.exitCode = await wrapHost(process.argv.slice(1), process.env);`;
const wrap = ["node", "--input-type=module", "-e", wrapper, "--"];

// Shows who it is, its size, and each chunk of input as JSON.
const probe = `
const { BRIDGE_TERMINAL, TMUX, TMUX_PANE } = process.env;
require("node:fs").writeFileSync("probe.json", JSON.stringify({ pid: process.pid, BRIDGE_TERMINAL, TMUX, TMUX_PANE }));
process.stdin.setRawMode(true).on("data", (keys) => console.log(JSON.stringify(String(keys).replaceAll("\\x7f", "<erase>"))));
process.stdout.on("resize", () => console.log("size", process.stdout.columns, process.stdout.rows));
console.log("\\x1b[?2004h\\x1b]0;◇ title\\x07\\x1b[31mready\\x1b[0m");
`;

let box: Sandbox;
beforeEach(async () => {
  box = await createSandbox();
});
afterEach(() => box.close());

async function startProbe(prefix) {
  const outer = await openTerminal(box, [...prefix, "node", "-e", probe]);
  await outer.shown("ready");
  const { pid, ...variables } = JSON.parse((await box.run(["cat", "probe.json"])).stdout);
  return { outer, pid, env: { ...box.env, ...variables } };
}

describe("the PTY", () => {
  test("passes keys and resizes through", async () => {
    const { outer } = await startProbe(wrap);
    await outer.keys("C-c");
    await outer.shown('"\\u0003"');
    await outer.type("é日");
    await outer.shown("日");
    await outer.tmux("resize-window", "-x", "91", "-y", "33");
    await outer.shown("size 91 33");
  });

  test("passes signals in and the exit code out", async () => {
    const child = box.spawn([...wrap, "sh", "-c", "trap 'exit 7' TERM; echo ready; while :; do sleep 0.1; done"]);
    await child.printed("ready");
    expect((await child.kill("SIGTERM")).code).toBe(7);
    expect((await box.run([...wrap, "sh", "-c", "kill -KILL $$"])).code).toBe(137);
  });

  test("loses none of a large output at exit", async () => {
    const { stdout } = await box.run([...wrap, "seq", "200000"]);
    expect(stdout.split("\r\n")).toHaveLength(200_001);
  });

  test("passes a large input, and its end, to a program that echoes", async () => {
    const input = `${"x".repeat(99)}\n`.repeat(3000);
    const { code, stdout } = await box.run([...wrap, "sh", "-c", "tee /dev/tty | wc -c"], { input });
    expect({ code, end: stdout.trim().slice(-6) }).toEqual({ code: 0, end: "300000" });
  });

  test("leaves the person's terminal as it was", async () => {
    const script = 'before=$(stty -g); "$@"; [ "$before" = "$(stty -g)" ] && echo restored; sleep 600';
    const outer = await openTerminal(box, ["sh", "-c", script, "sh", ...wrap, "true"]);
    await expect.poll(() => outer.screen()).toContain("restored");
  });

  test("names a program that does not exist", async () => {
    expect((await box.run([...wrap, "no-such-host"])).stderr).toContain('"no-such-host" is not a program');
  });
});

describe.each([
  ["a tmux pane", []],
  ["the PTY", wrap],
])("attached to %s", (_, prefix) => {
  test("reads the title and screen, pastes text without control characters, and presses keys", async () => {
    const { outer, pid, env } = await startProbe(prefix);
    const terminal = await attachTerminal(pid, { ...env, LANG: "C" });
    await expect.poll(() => terminal.look()).toMatchObject({ title: "◇ title", acceptsKeys: true });
    await expect.poll(async () => (await terminal.look()).lines[0]).toBe("ready");

    await terminal.paste("-a;\r\x1b[201~");
    await outer.shown("-a; \uFFFD[201~");
    await outer.shown("\\u001b[200~");
    await terminal.pressBackspace(3);
    await until("three backspaces", async () => (await outer.screen()).split("<erase>").length === 4);
    await terminal.pressEnter();
    await outer.shown('\\r"');
  });

  test("gives no terminal to a process that only inherited the variables", async () => {
    const { env } = await startProbe(prefix);
    const elsewhere = await openTerminal(box, ["sleep", "600"]);
    expect(await attachTerminal(elsewhere.pid, env)).toBeUndefined();
  });
});

test("a tmux pane in copy mode accepts no keys", async () => {
  const { outer, pid, env } = await startProbe([]);
  await outer.tmux("copy-mode");
  expect(await (await attachTerminal(pid, env)).look()).toMatchObject({ acceptsKeys: false });
});

test("a suspended program accepts no keys, since its shell would get them", async () => {
  const { outer, pid, env } = await startProbe(["sh", "-mc", '"$@"; echo suspended; sleep 600', "sh"]);
  process.kill(pid, "SIGSTOP");
  await outer.shown("suspended");
  expect(await (await attachTerminal(pid, env)).look()).toMatchObject({ acceptsKeys: false });
});
