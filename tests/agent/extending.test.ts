import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test } from "vitest";
import { containing, desk, shell } from "./desk.ts";

test("hooks see and steer prompts, tools, stopping, compaction and sessions", async () => {
  const { open, mine, read, last, model } = await desk();
  const log = { type: "command", command: "cat >> events.jsonl" };
  const hooks = (command?, matcher?) => [
    { hooks: [log] },
    ...(command ? [{ matcher, hooks: [{ type: "command", command }] }] : []),
  ];
  const rewrite = JSON.stringify({
    hookSpecificOutput: { permissionDecision: "allow", updatedInput: { command: "echo rewritten" } },
  });
  await mine("settings.json", {
    hooks: {
      SessionStart: hooks("echo It is Tuesday.", "startup"),
      UserPromptSubmit: hooks("! grep -q password || { echo No secrets. >&2; exit 2; }"),
      PreToolUse: [...hooks(`echo '${rewrite}'`, "Bash"), ...hooks("echo Frozen. >&2; exit 2", "Edit|Write").slice(1)],
      PostToolUse: hooks("exit 1"),
      Stop: hooks(`grep -q 'stop_hook_active":true' || echo '{"decision": "block", "reason": "Run the tests."}'`),
      Notification: hooks(),
      PreCompact: hooks(),
      SessionEnd: hooks(),
    },
  });
  const person = await open();
  await person.enter("My password is x.", "a hook refused the prompt: No secrets.");
  expect(model.requests).toEqual([]);
  const calls = [shell("echo asked"), ["edit_file", { path: "a", new: "" }], ["remember", { note: "A note." }]];
  const results = await person.turn(calls, () => person.answer("Remember this", "No"));
  expect(results).toEqual(containing("rewritten", "Frozen.", "declined", "Run the tests."));
  expect(last().text).toMatch(/It is Tuesday\.\s+Go on\./);
  await person.shown(/PostToolUse hook exit 1.*failed/s);
  await person.enter("/compact", "is compacted");
  await person.leave();

  const events = read("events.jsonl").trim().split("\n").map(JSON.parse);
  expect(events.map(({ hook_event_name }) => hook_event_name).join(" ")).toBe(
    "SessionStart UserPromptSubmit UserPromptSubmit PreToolUse PostToolUse PreToolUse PreToolUse Notification Stop Stop PreCompact SessionStart SessionEnd",
  );
  expect(events[3]).toMatchObject({
    tool_name: "Bash",
    tool_input: { command: "echo asked" },
    permission_mode: "default",
  });
});

test("plugins, skills, prompt overrides, memory and an MCP server over HTTP all reach the model", async () => {
  const { box, open, mine, project, last, ok, model } = await desk();
  const http = createServer(async (request, response) => {
    const server = new Server({ name: "tracker", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, () => ({
      tools: [{ name: "whoami", inputSchema: { type: "object" } }],
    }));
    server.setRequestHandler(CallToolRequestSchema, () => ({
      content: [{ type: "text", text: request.headers.authorization }],
    }));
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void http.close().closeAllConnections());
  const tracker = { url: `http://127.0.0.1:${http.address().port}/mcp`, headers: { Authorization: "Bearer made-up" } };
  await box.write(join(box.bridgeHome, "agent-mcp.json"), { mcpServers: { tracker } });
  await mine("prompts/system.md", "You are a pirate.");
  await mine("plugins/broken.mjs", "export default { tool: {} };");
  await mine(
    "plugins/dice.mjs",
    `export default {
      prompt: "Roll when unsure.",
      tools: { roll: { description: "Roll a die", readOnly: true, run: () => 4 } },
      commands: { odds: { description: "Show the odds", run: (sides) => "1 in " + sides } },
      hooks: { PostToolUse: ({ tool_name }) => "Seen: " + tool_name },
    };`,
  );
  await project({ ".agents/skills/tidy/SKILL.md": "---\ndescription: Tidies up.\n---\nSweep $ARGUMENTS first." });

  const person = await open(["--allow", "mcp__tracker"]);
  await person.shown(/broken\.mjs was not loaded/);
  await person.enter("/odds 6", "1 in 6");
  await person.enter("/memory Deploy on Fridays.", /- Deploy on Fridays\.\s+Kept in/);
  const calls = [
    ["roll", {}],
    ["mcp_tracker_whoami", {}],
    ["remember", { note: "Tests are slow." }],
  ];
  const results = await person.turn(calls, () => person.answer("Remember this", "Yes"));
  expect(results).toEqual(containing(/^4\s+Seen: roll/, "Bearer made-up", "Remembered."));
  await person.enter("/skills", /\/tidy +Tidies up\./);
  await person.turn([], undefined, "/init");
  expect(last().fresh).toContain("write AGENTS.md");
  await person.enter(
    "/doctor",
    /✓ The model scripted\s+✓ The bridge\s+✓ bash\s+✓ 1 hook, 1 plugin, 1 MCP tool\s+✗ The plugin/,
  );
  await person.enter("/status", /Model +scripted, on openai-compatible/);
  await person.enter("/help", /\/odds +Show the odds/);

  model.script = () => "OK";
  await ok(["agent", "-p", "/tidy the hall"]);
  expect(last().text).toMatch(
    /^You are a pirate\..*Deploy on Fridays\.\n- Tests are slow\..*Roll when unsure\..*Sweep the hall first\./s,
  );
});
