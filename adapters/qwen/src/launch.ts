import type { FlagsFor } from "@bridge-harness/install";

const shell = "run_shell_command";

export const flagsFor: FlagsFor = ({ model, permissions, commands, readable, resume }) => {
  const rules = {
    read: ["--approval-mode=default", `--exclude-tools=${shell},write_file,edit`],
    edit: ["--approval-mode=auto-edit", ...commands.map((command) => `--allowed-tools=${shell}(${command})`)],
    full: ["--approval-mode=auto-edit", `--allowed-tools=${shell}`],
  };
  return {
    resumeArgs: resume ? ["--resume", resume] : undefined,
    args: [
      ...(model ? ["--model", model] : []),
      ...(permissions ? rules[permissions] : []),
      ...readable.map((folder) => `--include-directories=${folder}`),
    ],
  };
};
