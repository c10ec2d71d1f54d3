import type { Environment } from "@bridge-harness/headless";
import * as z from "zod/mini";
import { free } from "../permissions/needs.ts";
import { needsOfScript } from "../permissions/shell.ts";
import { runOnMachine, type Workspace } from "../workspace/workspace.ts";
import { type AgentTool, defineTool } from "./tool.ts";

interface ShellOptions {
  readonly env: Environment;
  readonly home: string;
  /** A script that sets variables before each real command. */
  exports(): string;
}

/** A command's two outputs are read as one, in the order in which it printed them. */
const forHooks = { response: (stdout: string) => ({ stdout, stderr: "", interrupted: false, isImage: false }) };

export function shellTool(workspace: Workspace, { env, home, exports }: ShellOptions): AgentTool {
  return defineTool({
    name: "shell",
    ruleName: "Bash",
    description: "Run a bash script in the project's folder.",
    input: z.object({ command: z.string() }),
    prepare({ command }) {
      const needs = needsOfScript(command, { root: workspace.root, home });
      // Settled now: a call that was judged as simulated must not become real with a change of mode.
      if (!workspace.realShell) return { needs: needs.map(free), forHooks, run: () => workspace.simulate(command) };
      return {
        question: "Run this command?",
        detail: command,
        shown: { kind: "command", command, folder: workspace.root },
        needs,
        forHooks,
        run: ({ signal, progress }) =>
          runOnMachine(command, { cwd: workspace.root, env, signal, exports: exports() }, progress),
      };
    },
  });
}
