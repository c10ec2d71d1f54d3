import { projectRoot } from "@bridge-harness/core/internal";
import type { Environment, TurnTool } from "@bridge-harness/headless";
import { checkOf, runCommand } from "@bridge-harness/landing";

/** The one command that a worker at `edit` can run: the check that the person declared for its worktree, if any. */
export async function checkTools(cwd: string, env: Environment): Promise<TurnTool[]> {
  const check = await checkOf(cwd, env);
  if (!check) return [];
  return [
    {
      name: "run_check",
      description: `Run the team's check, ${JSON.stringify(check.command)}, on your files. Your work lands only if it passes.`,
      inputSchema: { type: "object", properties: {} },
      lent: true,
      async call(_input, signal) {
        const { passed, ending, output } = await runCommand({ ...check, cwd: projectRoot(cwd), signal });
        return `The check ${passed ? "passed" : `failed: it ${ending}`}.\n${output}`;
      },
    },
  ];
}
