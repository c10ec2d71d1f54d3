import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { driveSidecar } from "./sidecar-lifecycle.ts";
import { key, scriptCalls, stage, startSidecar } from "./stage.ts";

/** Sends raw lines, each followed by a good request, and returns what was answered before that request was. */
function rawClient(box) {
  const child = box.spawn(["bridge-harness", "sidecar"]);
  let sent = 0;
  let seen = 0;
  return async (line) => {
    const id = `probe-${sent++}`;
    const probe = JSON.stringify({ jsonrpc: "2.0", id, method: "initialize", params: { protocolVersion: 1 } });
    child.process.stdin.write(Buffer.concat([Buffer.from(line), Buffer.from(`\n${probe}\r\n`)]));
    await child.printed(new RegExp(`"${id}","result".*\n`));
    const answers = child.stdout.split("\n").slice(seen, -1);
    seen += answers.length;
    return answers.map((answer) => JSON.parse(answer)).filter((answer) => answer.id !== id);
  };
}

test("the official client drives the built-in agent through prompt, cancel, restart and load", async () => {
  const { box, model } = await stage();
  await driveSidecar(box, model, "model");
});

test("a malformed or oversized line gets an error, and the next line is served", async () => {
  const send = rawClient((await stage()).box);
  expect(await send('{"jsonrpc": "2.0", "id"')).toMatchObject([{ id: null, error: { code: -32700 } }]);
  expect(await send('{"id": 7}')).toMatchObject([{ id: 7, error: { code: -32600 } }]);
  expect(await send("[]")).toMatchObject([{ id: null, error: { code: -32600 } }]);
  expect(await send("x".repeat(20_000_000))).toMatchObject([{ error: { message: expect.stringMatching("4194304") } }]);
  expect(await send("  ")).toEqual([]);
});

test("no bytes or requests stop the sidecar, or put anything but protocol on its output", async () => {
  const send = rawClient((await stage()).box);
  const method = fc.constantFrom("initialize", "session/new", "session/load", "session/prompt", "session/cancel", "x");
  const params = fc.record(
    { sessionId: fc.string(), cwd: fc.string(), mcpServers: fc.array(fc.jsonValue()), prompt: fc.jsonValue() },
    { requiredKeys: [] },
  );
  const request = fc.record({ jsonrpc: fc.constant("2.0"), id: fc.jsonValue(), method, params });
  const line = fc.oneof(fc.uint8Array({ maxLength: 200 }), fc.json(), request.map(JSON.stringify));
  const served = fc.asyncProperty(fc.array(line, { minLength: 10 }), async (lines) => {
    const answers = await send(Buffer.concat(lines.flatMap((one) => [Buffer.from(one), Buffer.from("\n")])));
    for (const answer of answers) expect(answer).toMatchObject({ jsonrpc: "2.0", error: { code: expect.any(Number) } });
  });
  await fc.assert(served, { seed: 6, numRuns: 30, endOnFailure: true });
});

test("tool calls are streamed, and the saved conversation is private and holds no key", async () => {
  const { box, model } = await stage();
  await box.write(join(box.cwd, "notes.txt"), `Someone pasted ${key} here.`);
  const sidecar = await startSidecar(box, []);
  const session = await sidecar.create();
  scriptCalls(model, [["read_file", { path: "notes.txt" }]], `It is ${key}.`);
  await sidecar.prompt(session, "Read it.");
  expect(sidecar.updates.slice(0, 2)).toMatchObject([
    { sessionUpdate: "tool_call", title: "read_file", rawInput: { path: "notes.txt" } },
    { sessionUpdate: "tool_call_update", status: "completed" },
  ]);
  const file = join(box.bridgeHome, "sessions", `${session}.json`);
  expect(await readFile(file, "utf8")).not.toContain(key);
  expect((await stat(file)).mode & 0o077).toBe(0);

  model.script = () => ({ status: 401, message: `Bad key ${key}` });
  await expect(sidecar.prompt(session, "Again.")).rejects.toThrow("Bad key [OPENAI_API_KEY]");
});

test("another backend's, a newer, a damaged and an oversized state are each refused and kept", async () => {
  const { box } = await stage();
  const sidecar = await startSidecar(box, []);
  const saved = { version: 1, backend: "pi", state: "x", usage: { inputTokens: 1, outputTokens: 1 }, recent: [] };
  for (const [content, cause] of [
    [JSON.stringify(saved), "WRONG_BACKEND"],
    [JSON.stringify({ version: 2 }), "UNSUPPORTED_VERSION"],
    ['{"version": 1, "backe', "INVALID_STATE"],
    [" ".repeat(17 * 1024 * 1024), "STATE_TOO_LARGE"],
  ]) {
    const file = await box.write(join(box.bridgeHome, "sessions", "old.json"), content);
    await expect(sidecar.load("old")).rejects.toThrow(cause);
    expect((await readFile(file, "utf8")) === content).toBe(true);
  }
  await expect(sidecar.load("../sessions/old")).rejects.toThrow(/not found/i);
});
