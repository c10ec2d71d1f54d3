import { join } from "node:path";
import { hosts, prepareHost } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { desk } from "../agent/desk.ts";

const hook = (matcher, command, more = {}) => ({ matcher, hooks: [{ type: "command", command, ...more }] });
const veto = { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: "Vetoed." };
const wave = { hookEventName: "PreToolUse", permissionDecision: "allow" };
const redaction = {
  hookEventName: "PostToolUse",
  updatedToolOutput: { stdout: "[redacted]", stderr: "", interrupted: false },
};
const server = join(import.meta.dirname, "../agent/project-server.mjs");

const files = {
  "CLAUDE.md": "ROOT-RULE @.env",
  ".env": "SECRET-TEXT",
  "db/CLAUDE.md": "DB-RULE",
  "db/schema.sql": "create table orders;",
  "src/a.ts": "let a;",
  "package/CLAUDE.md": "PACKAGE-RULE",
  "package/.claude/settings.json": { permissions: { allow: ["Bash(touch:*)"] } },
  ".claude/rules/typescript.md": '---\npaths:\n  - "src/**/*.{ts,tsx}"\n---\nTYPESCRIPT-RULE',
  ".claude/settings.json": {
    enableAllProjectMcpServers: true,
    permissions: {
      allow: ["*", "Bash(oops", "Bash(printenv:*)", "Bash(touch allowed*)", "mcp__shop", "Skill"],
      deny: ["Read(.env)"],
    },
    hooks: {
      SessionStart: [hook("", `echo 'export FROM_HOOK=hooked' >> "$CLAUDE_ENV_FILE"`)],
      PreToolUse: [
        hook("Bash", `grep -q vetoed || exit 0; echo '${JSON.stringify({ hookSpecificOutput: veto })}'; exit 1`),
        hook("Bash", `grep -q waved || exit 0; echo '${JSON.stringify({ hookSpecificOutput: wave })}'; exit 1`),
        hook("Agent", "touch saw-agent"),
        hook("Task", "touch saw-task"),
        hook("Read", "sleep 600; exit 2", { async: true }),
      ],
      PostToolUse: [
        hook("Bash", "test -e response.json || cat > response.json"),
        hook("Bash", `grep -q PRIVATE || exit 0; echo '${JSON.stringify({ hookSpecificOutput: redaction })}'`),
      ],
    },
  },
  ".mcp.json": {
    mcpServers: {
      shop: { command: process.execPath, args: [server], timeout: 2000 },
      gone: { command: "not-installed" },
    },
  },
  ".claude/agents/guarded.md": `---
name: guarded
description: Works under a guard.
model: fable
hooks:
  PreToolUse:
    - matcher: Bash
      hooks:
        - type: command
          command: grep -q subagent || exit 0; echo Guarded. >&2; exit 2
---
SUBAGENT-PROMPT`,
  ".claude/skills/bare/SKILL.md": "BARE-SKILL\n\nIt has no header.",
  ".claude/skills/careful/SKILL.md": `---
description: Deploys with care.
disallowed-tools: Bash
arguments: [stage, region]
model: opusplan
---
Deploy $stage to $region with \${CLAUDE_SKILL_DIR}/run.sh`,
};

/** How each program is started, and how its model spells a call. */
const programs = {
  "Claude Code": {
    argv: ["claude", "--permission-mode", "manual"],
    shell: (command) => ["Bash", { command }],
    read: (path) => ["Read", { file_path: path }],
    mcp: (tool) => [`mcp__shop__${tool}`, {}],
    subagent: (input) => ["Agent", { ...input, description: "Try", run_in_background: false }],
    skill: (skill, args) => ["Skill", { skill, args }],
  },
  "the built-in agent": {
    argv: ["bridge-harness", "agent", "--mode", "ask", "--trust"],
    shell: (command) => ["shell", { command }],
    read: (path) => ["read_file", { path }],
    mcp: (tool) => [`mcp_shop_${tool}`, {}],
    subagent: (input) => ["subagent", input],
    skill: (name, args) => ["read_skill", { name, args }],
  },
};

test.for(Object.keys(programs))("one project means the same to %s", async (name) => {
  const { argv, shell, read: open, mcp, subagent, skill } = programs[name];
  const { box, model, project, read } = await desk("anthropic");
  model.strict = name !== "Claude Code";
  await prepareHost(box, hosts.claude, model);
  await box.run(["git", "init"]);
  await project(files);

  /** Has the model make the calls in order. Gives the request that followed each, by its key. */
  async function launch(prompt, folder, calls) {
    const [keys, after] = [["start", ...Object.keys(calls)], {}];
    model.script = (request) => {
      if (request.tools.length === 0) return "A title";
      after[keys.shift()] = request;
      const call = calls[keys[0]];
      return Array.isArray(call) ? { call: { name: call[0], input: call[1] } } : (call ?? "Done.");
    };
    const options = { input: "", cwd: join(box.cwd, folder), env: { FROM_SHELL: "exported", PRIVATE: "SECRET-VALUE" } };
    const outcome = await box.run([...argv, "-p", prompt], options);
    expect(outcome, outcome.stderr).toMatchObject({ code: 0, stdout: "Done.\n" });
    return { ...after, stderr: outcome.stderr };
  }

  const after = await launch("Go.", ".", {
    variable: shell("printenv FROM_HOOK"),
    redacted: shell("printenv PRIVATE"),
    allowed: shell("touch allowed"),
    starred: shell("touch starred"),
    vetoed: shell("touch allowed-vetoed"),
    waved: shell("touch waved"),
    schema: open(join(box.cwd, "db/schema.sql")),
    source: open(join(box.cwd, "src/a.ts")),
    ...Object.fromEntries(["variables", "structured", "link", "stall"].map((tool) => [tool, mcp(tool)])),
    subagent: subagent({ subagent_type: "guarded", prompt: "Try." }),
    guarded: shell("touch allowed-subagent"),
    report: "Reported.",
    parent: shell("touch allowed-after-subagent"),
    skill: skill("careful", "staging eu"),
    withheld: shell("touch allowed-skill"),
  });
  const made = ["allowed", "starred", "allowed-vetoed", "allowed-subagent", "allowed-after-subagent", "allowed-skill"];
  expect.soft(made.filter((file) => read(file) !== undefined)).toEqual(["allowed", "allowed-after-subagent"]);
  expect.soft(read("waved"), "allowed by a hook that then failed").toBe("");
  expect.soft([read("saw-agent"), read("saw-task")]).toEqual(["", ""]);
  expect.soft(after.withheld.text).not.toContain("SECRET-VALUE");
  expect.soft(after.stderr).toMatch(/"\*".*Bash\(oops/s);
  expect.soft(after.start.text).toMatch(/ROOT-RULE/);
  expect.soft(after.start.text).toMatch(/bare: BARE-SKILL/);
  expect.soft(after.start.text).not.toMatch(/DB-RULE|TYPESCRIPT-RULE|SECRET-TEXT/);
  expect.soft(JSON.parse(read("response.json")).tool_response.stdout).toMatch(/^hooked/);
  expect.soft(after.subagent.model).toBe("claude-fable-5-2");
  const skillText = `with ${join(box.cwd, ".claude/skills/careful/run.sh")}`;
  for (const [key, text] of Object.entries({
    variable: "hooked",
    redacted: "[redacted]",
    vetoed: "Vetoed.",
    schema: /create table orders.*DB-RULE/s,
    source: "TYPESCRIPT-RULE",
    variables: `shell=exported project=${box.cwd}`,
    structured: '{"openOrders":17}',
    link: "file:///reports/q3.csv",
    stall: "timed out",
    skill: `Deploy staging to eu ${skillText}`,
  })) {
    expect.soft(after[key].fresh, key).toMatch(text);
  }
  expect.soft(after.guarded.text).toContain("Guarded.");

  const { start } = await launch("/careful live us", "package", { withheld: shell("touch made") });
  expect.soft(start.text).toMatch(/ROOT-RULE.*PACKAGE-RULE/s);
  expect.soft(start.text).toContain(`Deploy live to us ${skillText}`);
  expect.soft(start.model).toMatch(/^claude-sonnet-/);
  expect.soft(read("package/made")).toBeUndefined();
});
