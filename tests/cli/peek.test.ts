import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { hold } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { stage } from "../workers/stage.ts";

test("peek shows and follows a busy worker, wakes nobody, and leaves nothing with the broker", async () => {
  const { box, model, run, ok, json } = await stage();
  await ok(["worker", "add", "rev", "--host", "model"]);
  const closing = hold();
  const call = { name: "read_file", input: { path: "only-in-the-transcript.txt" } };
  model.script = ({ fresh }) => (fresh.includes("Read it.") ? { text: "One\u001b[2J\nmoment.", call } : closing);
  await ok(["send", "--to", "rev", "Read it."]);

  const following = box.spawn(["bridge-harness", "peek", "rev", "--follow"]);
  await following.printed("only-in-the-transcript.txt");
  expect((await ok(["peek", "REV"])).replace(/^[\d-]+ [\d:]+ {2}/gm, "")).toMatch(
    /^mail from \S+: Read it\.\nsays: One␛\[2J\n {2}moment\.\ncalls read_file \{"path":"only-in-the-transcript\.txt"\}\n$/,
  );
  closing.release("All read.");
  await following.printed("says: All read.");
  expect(await json("peek", "rev", "-n", "1")).toEqual([{ at: expect.any(Number), type: "words", text: "All read." }]);
  expect(model.requests).toHaveLength(2);

  const databases = readdirSync(box.bridgeHome).filter((name) => name.startsWith("broker.db"));
  const stored = databases.map((name) => readFileSync(join(box.bridgeHome, name), "latin1")).join();
  expect([stored.includes("Read it."), stored.includes("only-in-the-transcript")]).toEqual([true, false]);

  await ok(["whoami"], { env: { BRIDGE_AGENT_ID: "script" } });
  const refusals = await Promise.all([
    run(["peek", "rev"], { env: { BRIDGE_WORKER: "other" } }),
    run(["peek", "script"]),
    run(["peek", "revv"]),
  ]);
  expect(refusals.map(({ stdout, stderr }) => stdout + stderr)).toEqual([
    expect.stringMatching(/^NOT_ALLOWED/),
    expect.stringMatching(/^NOT_RECORDED/),
    expect.stringMatching(/^UNKNOWN_RECIPIENT.*Did you mean "rev"/),
  ]);
});
