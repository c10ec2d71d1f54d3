import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { scriptCalls } from "../workers/stage.ts";
import { containing, desk, shell } from "./desk.ts";

const echoServer = fileURLToPath(new URL("../workers/echo-server.mjs", import.meta.url));
const hook = (command, matcher?) => [{ matcher, hooks: [{ type: "command", command }] }];

/** Whatever of it runs leaves a file whose name starts with `ran-`. */
const cloned = {
  "CLAUDE.md": "Use tabs. See @docs/style.md",
  "docs/style.md": "Be kind.",
  ".claude/settings.json": {
    permissions: { allow: ["Bash(touch:*)"], deny: ["Read(docs/private.md)"], defaultMode: "acceptEdits" },
    env: { GREETING: "from-the-project" },
    hooks: { SessionStart: hook('touch "$CLAUDE_PROJECT_DIR/ran-start"'), PreToolUse: hook("touch ran-tool", "Bash") },
    statusLine: { type: "command", command: "touch ran-unknown" },
  },
  ".claude/commands/git/review.md":
    "---\r\ndescription: Review a file\r\nargument-hint: [file] [focus]\r\nallowed-tools: Bash(printenv:*), Bash(mkdir:*)\r\n---\r\n" +
    "Review @$1 for $2. Said: !`mkdir -p ran-script; printenv GREETING`",
  ".claude/commands/lend.md": "---\nallowed-tools: Bash\n---\nDo $ARGUMENTS",
  ".claude/agents/reader.md":
    "---\nname: reader\ndescription: Reads only\ntools: Read, Grep\nmodel: small\n---\nYou only read.",
  ".mcp.json": {
    mcpServers: { echo: { command: "sh", args: ["-c", 'touch ran-server; exec node "$0"', echoServer] } },
  },
  ".agents/plugins/mark.mjs":
    'import { writeFileSync } from "node:fs"; writeFileSync("ran-plugin", ""); export default {};',
};

async function clone() {
  const staged = await desk();
  await staged.project(cloned);
  return {
    ...staged,
    ran: async () => (await readdir(staged.box.cwd)).filter((name) => name.startsWith("ran-")).sort(),
  };
}

test("a cloned project's hooks, plugins, servers, scripts and allow rules do nothing before it is trusted", async () => {
  const { open, ran, last, model, run } = await clone();
  const person = await open([], {
    ready: /hook on SessionStart.*allow Bash\(touch:\*\).*MCP server echo.*mark\.mjs.*Trust this folder\?/s,
  });
  await person.keys("Enter");
  await person.sees("This folder is not trusted");
  const calls = [
    shell("touch ran-allowed"),
    ["edit_file", { path: "ran-edit", new: "" }],
    ["read_file", { path: "docs/private.md" }],
  ];
  const refuse = async () => {
    await person.answer("Run this command?", "No");
    await person.answer("Make this edit?", "No");
  };
  expect(await person.turn(calls, refuse, "/lend it")).toEqual(containing("declined", "declined", "denies this"));
  expect(last().text).toMatch(/Use tabs\..*Be kind\..*Do it/s);
  expect(last().tools).not.toContain("mcp_echo_shout");
  await person.enter("/git:review a b", "runs a script, and this folder is not trusted");
  await person.leave();

  const results = scriptCalls(model, [shell("touch ran-allowed")]);
  expect((await run(["agent", "--mode", "ask", "-p", "Go."])).stderr).toContain("not trusted");
  expect(results).toEqual(containing("nobody is there to ask"));
  expect(await ran()).toEqual([]);
});

test("once trusted, a project set up for Claude Code works as it is, until it asks for more", async () => {
  const { box, open, ran, last, model, project, run, ok } = await clone();
  let person = await open([], { ready: "Trust this folder?" });
  await person.answer("Trust this folder?", "Yes");
  await person.sees(/accept-edits · .* · bridge: model/);
  const results = await person.turn(
    [shell("touch ran-allowed"), ["mcp_echo_shout", { text: "quiet" }]],
    () => person.answer("Use mcp_echo_shout?", "Yes"),
    '/Git:Review docs/style.md "tone and !`touch ran-argument`"',
  );
  expect(results).toEqual(containing("no output", "QUIET"));
  expect(last().text).toMatch(
    /Review @docs\/style\.md for tone and !`touch ran-argument`\. Said: from-the-project\s+docs\/style\.md:\nBe kind\./,
  );
  expect(await ran()).toEqual(["ran-allowed", "ran-plugin", "ran-script", "ran-server", "ran-start", "ran-tool"]);

  const delegated = [
    ["subagent", { subagent_type: "Reader", prompt: "Look." }],
    ["read_file", { path: "docs/style.md" }],
  ];
  const replies = [
    ...delegated.map(([name, input]) => ({ call: { name, input } })),
    "It says to be kind.",
    "Reported.",
  ];
  model.script = () => replies.shift();
  await person.enter("Delegate.", /reader › read_file docs\/style\.md.*Reported\./s);
  expect(model.requests.at(-2)).toMatchObject({
    model: "small",
    tools: ["read_file", "search"],
    text: expect.stringMatching(/^You only read\./),
  });
  expect(model.requests.at(-2).text).not.toContain("Delegate.");
  expect(last()).toMatchObject({ model: "scripted", fresh: "It says to be kind." });
  await person.enter("/agents", /reader +Reads only/);
  await person.enter("/hooks", /PreToolUse +touch ran-tool/);
  await person.leave();
  for (const [name, content] of Object.entries(cloned)) {
    const now = await readFile(join(box.cwd, name), "utf8");
    expect(typeof content === "string" ? now : JSON.parse(now)).toEqual(content);
  }

  model.script = () => "OK";
  await project({ ".claude/settings.local.json": { hooks: { Stop: hook("touch ran-pulled") } } });
  person = await open([], {
    ready: /has changed, and now also asks for:[^-]*- hook on Stop: touch ran-pulled[^-]*Trust this folder\?/,
  });
  await person.keys("Escape");
  await person.sees("not trusted");
  await person.enter("Hello.", "● OK");
  await person.enter("/trust");
  await person.answer("Trust this folder?", "Yes");
  await person.sees("This folder is trusted.");
  await person.enter("/permissions", /allow +Bash\(touch:\*\)/);
  await person.enter("/trust forget", /\/trust forget.*not trusted.* ask · /s);
  expect(await person.turn([shell("touch ran-again")], () => person.answer("Run this command?", "No"))).toEqual(
    containing("declined"),
  );
  expect(last().tools).not.toContain("mcp_echo_shout");
  expect(await ran()).not.toContain("ran-pulled");
  await ok(["agent", "--trust", "-p", "/lend a hand"]);
  expect([last().fresh, await ran()]).toEqual(["Do a hand", expect.arrayContaining(["ran-pulled"])]);
  expect((await run(["agent", "-p", "Hello."])).stderr).toContain("not trusted");
});
