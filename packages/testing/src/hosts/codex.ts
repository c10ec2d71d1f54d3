import { provideNpmCommand } from "../programs.ts";
import type { TestHost } from "./host.ts";

const guarded = {
  open(cmd: string) {
    const input = { cmd, login: false, sandbox_permissions: "require_escalated", justification: "May I?" };
    return { call: { name: "exec_command", input } };
  },
  shows: "Would you like to run",
  keys: ["Enter"],
};

export const codex: TestHost = {
  command: "codex",
  provide: async () => [await provideNpmCommand("codex", "@openai/codex", "0.177.3")],
  args: [],
  resume: ["resume", "--last"],
  ready: /scripted.* · /,
  quit: "/quit",
  controls: {
    shell: (cmd) => ({ call: { name: "exec_command", input: { cmd, login: false, yield_time_ms: 30_000 } } }),
    guarded,
    dialog: { ...guarded, open: () => guarded.open("touch approved") },
    outlivesTerminal: true,
    subagent: { start: (prompt) => ({ call: { name: "multi_agent_v1.spawn_agent", input: { message: prompt } } }) },
    compact: "/compact",
    forget: { compact: "/compact" },
    escape: ["Escape"],
    oneOff: (prompt) => ["exec", "--skip-git-repo-check", prompt],
  },
  async configure(box, modelUrl) {
    box.env.SCRIPTED_MODEL_KEY = "made-up";
    await box.write(
      ".codex/config.toml",
      `model = "scripted"
model_provider = "mock"
check_for_update_on_startup = false

[analytics]
enabled = false

# Its sandbox would make a /tmp/.git to protect, which turns every test's folder into one project.
[sandbox_workspace_write]
exclude_slash_tmp = true

[features]
plugins = false

[model_providers.mock]
name = "mock"
base_url = "${modelUrl}/v1"
wire_api = "responses"
env_key = "SCRIPTED_MODEL_KEY"
request_max_retries = 0
stream_max_retries = 1

[projects.${JSON.stringify(box.cwd)}]
trust_level = "trusted"
`,
    );
  },
};
