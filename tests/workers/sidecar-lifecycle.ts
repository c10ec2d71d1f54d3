import { hold } from "@bridge-harness/testing";
import { expect } from "vitest";
import { startSidecar } from "./stage.ts";

/** Prompt, cancel, restart and load, which every backend must pass. */
export async function driveSidecar(box, model, host) {
  const first = await startSidecar(box, ["--host", host]);
  const session = await first.create();
  model.script = () => "The word is plum.";
  expect(await first.prompt(session, "Pick a word.")).toEqual({
    stopReason: "end_turn",
    _meta: { model: "scripted", usage: { inputTokens: 100, outputTokens: 10 } },
  });
  expect(first.said("agent_message_chunk")).toBe("The word is plum.");

  model.script = () => hold();
  const cancelled = first.prompt(session, "Think for ever.");
  const held = await model.requested("Think for ever.");
  await expect(first.prompt(session, "And this?")).rejects.toThrow("in a turn");
  await first.cancel(session);
  expect(await cancelled).toEqual({ stopReason: "cancelled" });
  await expect.poll(() => held.signal.aborted).toBe(true);
  expect(box.processes().map(({ pid }) => pid)).toEqual([first.child.process.pid]);
  await first.child.kill("SIGKILL");

  const second = await startSidecar(box, ["--host", host]);
  await second.load(session);
  expect(second.said("user_message_chunk")).toBe("Pick a word.");
  expect(second.said("agent_message_chunk")).toBe("The word is plum.");
  model.script = () => "Still plum.";
  expect(await second.prompt(session, "Which was it?")).toMatchObject({ stopReason: "end_turn" });
  expect(model.requests.at(-1).text).toMatch(/Pick a word\..*The word is plum\..*Which was it\?/s);

  model.script = () => hold();
  const abandoned = second.prompt(session, "Nobody will hear this.").catch(() => "closed");
  await model.requested("Nobody will hear this.");
  second.child.process.stdin.end();
  const { code, stdout } = await second.child.exited;
  await abandoned;
  expect(code).toBe(0);
  expect(box.processes()).toEqual([]);
  for (const line of stdout.trim().split("\n")) expect(JSON.parse(line).jsonrpc).toBe("2.0");
}
