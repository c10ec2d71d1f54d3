import { createServer } from "node:net";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { until } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { createWorld, entryOf } from "../core/world.ts";

/** The test takes Gemini CLI's place as the parent of the hook and the server. */
async function stage() {
  const world = await createWorld();
  const folder = join(world.box.root, "meeting");
  const argv = (file) => [
    "node",
    fileURLToPath(new URL(`../../adapters/gemini/dist/${file}`, import.meta.url)),
    folder,
  ];
  const hook = async (name, fields = {}) => {
    const event = { hook_event_name: name, session_id: "s", transcript_path: "chat", cwd: world.box.cwd, ...fields };
    const { code, stdout } = await world.box.run(argv("hook.cjs"), { input: JSON.stringify(event, null, 2) });
    expect(code).toBe(0);
    return JSON.parse(stdout);
  };
  return { ...world, folder, argv, hook };
}

test("a hook carries a large event and long mail whole, whatever characters they hold", async () => {
  const { box, join, argv, hook } = await stage();
  const ann = await join("ann");
  expect(await hook("SessionStart")).toEqual({});
  box.spawn(argv("server.js"), { env: { BRIDGE_AGENT_ID: "gem" } });
  await until("the server to join", () => entryOf(ann, "gem"));
  const text = "世界\u2028😀\n".repeat(2000);
  await ann.send("gem", text);
  const answer = await hook("BeforeAgent", { prompt: text.repeat(100) });
  expect(answer.hookSpecificOutput.additionalContext).toContain(text);
});

test("a hook whose server ends in the middle of its answer gives Gemini CLI none of it", async () => {
  const { box, folder, hook } = await stage();
  const socket = join(box.root, "socket");
  const server = createServer((client) => client.once("data", () => client.end('{"systemMessage":"Ma'))).listen(socket);
  box.defer(() => server.close());
  await box.write(join(folder, `${process.pid}.address`), socket);
  expect(await hook("BeforeAgent")).toEqual({});
});
