import { join } from "node:path";
import { findHost } from "@bridge-harness/cli";
import { denierOf, withoutSecrets } from "@bridge-harness/core/guards";
import { createSandbox } from "@bridge-harness/testing";
import { expect, onTestFinished, test } from "vitest";

const json = JSON.stringify;
const denied = ["private/plan.md", "private/deep/Plan.md", "src/deep/a.pem"];
const open = ["src/a.ts", "private.md", ".env.example"];

async function denierFor(host: string, files: Record<string, string>) {
  const box = await createSandbox();
  onTestFinished(() => box.close());
  for (const [path, text] of Object.entries(files)) {
    await box.write(path.startsWith("~/") ? join(box.home, path.slice(2)) : join(box.cwd, path), text);
  }
  const denier = denierOf((await findHost(host, box.env)).denyRules({ cwd: box.cwd, env: box.env }));
  return (path: string) => denier(join(box.cwd, path)) !== undefined;
}

test.each([
  [
    "claude",
    {
      ".claude/settings.json": `\ufeff// Ours\r\n${json({ permissions: { deny: ["Read(./private/**)", "Edit(src/**)", "Bash(*)"] } })}`,
      "~/.claude/settings.json": json({ permissions: { ask: ["Read(*.pem)"] } }),
    },
  ],
  [
    "claude",
    {
      ".claude/settings.local.json": json({
        permissions: { deny: ["Read(/private)"] },
        sandbox: { filesystem: { denyRead: ["~/", "**/*.pem"] } },
      }),
    },
  ],
  [
    "qwen",
    { "~/.qwen/settings.json": json({ permissions: { deny: ["ReadFile(**/*.{pem,key})"] } }), ".aiignore": "private/" },
  ],
  [
    "gemini",
    {
      ".geminiignore": "# Ours\r\nprivate/\r\n",
      ".gemini/settings.json": json({ context: { fileFiltering: { customIgnoreFilePaths: ["conf/more"] } } }),
      "conf/more": "*.pem",
    },
  ],
  ["cline", { ".clineignore": "private\n*.pem" }],
  ["cursor", { ".cursorignore": "/private/", ".cursor/cli.json": json({ permissions: { deny: ["Read(**/*.pem)"] } }) }],
  [
    "codex",
    {
      "~/.codex/config.toml": `[permissions.work.filesystem]\n":root" = "deny"\n"~" = "deny"\n":workspace_roots" = { "." = "write", private = "deny", "**/*.pem" = "none" }`,
    },
  ],
  [
    "opencode",
    { "opencode.json": json({ permission: { read: { "*": "allow", "private/*": "deny", "src/*.pem": "ask" } } }) },
  ],
  [
    "opencode",
    {
      "opencode.jsonc": json({
        permissions: [
          ["*", "deny"],
          ["src/*", "allow"],
          ["*.pem", "deny"],
          ["private.md", "allow"],
          [".env*", "allow"],
        ].map(([resource, effect]) => ({ action: "read", resource, effect })),
      }),
    },
  ],
])("the settings of %s deny what they name, and no more (%#)", async (host, files) => {
  expect([...denied, ...open].filter(await denierFor(host, files))).toEqual(denied);
});

test("settings that cannot be parsed are an error that names the file, and no lack of rules", async () => {
  await expect(denierFor("claude", { ".claude/settings.json": '{"permissions": {' })).rejects.toThrow(
    /settings\.json, line 1/,
  );
});

test("ordinary words and short placeholders are not taken for keys", () => {
  const text = "The task-runner-for-all-packages uses Bearer authentication-headers, sk-learn and ollama.";
  expect(withoutSecrets(text, { OPENAI_API_KEY: "ollama" })).toBe(text);
});
