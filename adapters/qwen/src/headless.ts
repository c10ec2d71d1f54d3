import { acpHeadless, type Headless } from "@bridge-harness/headless";
import { host } from "./names.ts";

/** It has no list of the tools to keep, and no pattern for these. */
const ownTools =
  `agent artifact ask_user_question create_sub_session cron_create cron_delete cron_list display_image edit
  enter_plan_mode enter_worktree exec exit_plan_mode exit_worktree get_goal glob grep_search image_gen list_agents
  list_directory loop_wakeup lsp monitor notebook_edit propose_goal read_file read_mcp_resource record_artifact
  record_source report_findings request_shutdown run_shell_command save_memory send_message skill task_create task_list
  task_stop task_update team_create team_delete team_plan_approval todo_write tool_call tool_search update_goal web_fetch
  web_search workflow write_file zoom_image`.split(/\s+/);

export const headless: Headless = acpHeadless({
  name: host,
  title: "Qwen Code",
  command: ["qwen", "--acp", "--approval-mode=default", "--extensions=none"],
  login: "start `qwen` and type /auth",
  settings: ({ model, server, mcpFile }) => ({
    args: [`--mcp-config=${mcpFile}`, `--allowed-mcp-server-names=${server}`, ...(model ? [`--model=${model}`] : [])],
    model: false,
  }),
  confined: () => ({ args: ["--safe-mode", `--exclude-tools=${ownTools.join()}`] }),
  serverInSettings: true,
  mcpEntry: { trust: true, alwaysLoadTools: true },
  startsServersLate: true,
  usageInMeta: "usage",
  caveats: ["Qwen Code does not tell if an answer is still cut short after it has asked for the rest."],
});
