import { existsSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { createSandbox } from "../src/index.ts";

async function sandbox() {
  const box = await createSandbox();
  onTestFinished(() => box.close());
  return box;
}

const idle = "setInterval(() => {}, 1000)";

test("a command inherits nothing from whoever runs the test", async () => {
  vi.stubEnv("TMUX", "/somebody/else");
  onTestFinished(() => void vi.unstubAllEnvs());
  const box = await sandbox();
  const { stdout } = await box.run(["node", "-p", "JSON.stringify(process.env)"]);
  expect(JSON.parse(stdout)).toMatchObject(box.env);
  expect(JSON.parse(stdout)).not.toHaveProperty("TMUX");
  expect(box.home).toContain(" ");
});

test("a command gets its input and arguments unchanged, and its exit code is a result", async () => {
  const box = await sandbox();
  const script =
    "console.error(process.argv.slice(1).join('|')); process.stdin.pipe(process.stdout); process.exitCode = 3";
  await box.addCommand("show", ["node", "-e", script, "it's"]);
  expect(await box.run(["show", "$(x) y"], { input: "héllo 👋" })).toMatchObject({
    code: 3,
    stdout: "héllo 👋",
    stderr: "it's|$(x) y\n",
  });
});

test("closing ends detached descendants, deletes the folder and leaves other sandboxes running", async () => {
  const [box, neighbour] = [await sandbox(), await sandbox()];
  const bystander = neighbour.spawn(["node", "-e", `console.log("up"); ${idle}`]);
  await bystander.printed("up");
  const detach = `child_process.spawn("node", ["-e", "${idle}"], { detached: true, stdio: "ignore" }).unref()`;
  await box.run(["node", "-e", detach]);
  expect(box.processes()).toHaveLength(1);

  await box.close();
  expect(box.processes()).toEqual([]);
  expect(existsSync(box.root)).toBe(false);
  expect(neighbour.processes().map(({ pid }) => pid)).toEqual([bystander.process.pid]);
});

test("waiting for output from a command that has ended fails at once, with what it printed", async () => {
  const box = await sandbox();
  await expect(box.spawn(["node", "-p", "'no luck'"]).printed("ready")).rejects.toThrow("no luck");
});
