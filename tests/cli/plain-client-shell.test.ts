import { join as path } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { openTerminal } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { cli, contents, createWorld } from "../core/world.ts";

async function worldWithCommand() {
  const world = await createWorld();
  await world.box.addCommand("bridge-harness", cli);
  return world;
}

function startClient(box, name: string, server = [...cli, "mcp"]) {
  const child = box.spawn([
    process.execPath,
    fileURLToPath(new URL("mcp-client.mjs", import.meta.url)),
    name,
    ...server,
  ]);
  const lines = createInterface({ input: child.process.stdout })[Symbol.asyncIterator]();
  return async (...argv: string[]) => {
    child.process.stdin.write(`${JSON.stringify(argv)}\n`);
    return JSON.parse((await lines.next()).value);
  };
}

test("the shell of a plain MCP client is that agent, and cannot take the person's mail or a denied file", async () => {
  const { box, join, run } = await worldWithCommand();
  const peer = await join("peer");
  await peer.send("user", "for the person");
  const runs = startClient(box, "some-editor");
  await runs("sh", "-c", "bridge-harness send --to peer hello; true");
  expect(await peer.read()).toMatchObject([{ from: { name: "editor", host: "mcp" } }]);
  // bash gives its own process to a lone command.
  expect(await runs("bash", "-c", "bridge-harness read")).not.toContain("for the person");
  expect(contents(JSON.parse((await run(["read", "--json"])).stdout))).toEqual(["for the person"]);
  expect(await runs(...cli, "whoami"), "the client's own code is no model").toContain("the person");

  await box.write(path(box.cwd, "plan.md"), "text");
  await box.write(path(box.cwd, ".cursorignore"), "*.md\r\n");
  expect(await runs("sh", "-c", "bridge-harness send --to peer --attach plan.md hi; true")).toMatch(
    /NOT_ALLOWED.*\.cursorignore/,
  );
});

test("so is it when a launcher stands between the client and the server", async () => {
  const { box } = await worldWithCommand();
  const runs = startClient(box, "Cursor", ["sh", "-c", "bridge-harness mcp; true"]);
  expect(await runs(...cli, "whoami")).toMatch(/^editor /);
});

test("a terminal that an editor marks as its model's is refused", async () => {
  const { box } = await worldWithCommand();
  const terminal = await openTerminal(box, [
    "env",
    "CURSOR_AGENT=1",
    "sh",
    "-c",
    "bridge-harness read; echo over; cat",
  ]);
  await terminal.shown("over");
  expect(await terminal.screen()).toContain("UNKNOWN_SPEAKER");
});

test("a command that a wrapped program leaves in the background is still that agent", async () => {
  const { box } = await worldWithCommand();
  // The subshell has ended, and so is no parent, by the time that the file is there.
  const script = "( (until [ -e go ]; do sleep 0.1; done; bridge-harness whoami) & ); touch go; cat";
  const program = await box.write("program.sh", script);
  const terminal = await openTerminal(box, [...cli, "wrap", "--name", "wrapped", "sh", program]);
  await terminal.shown("(id ");
  expect(await terminal.screen()).toMatch(/^wrapped /m);
});
