import { Argument, Command } from "commander";
import type { Adapter } from "./adapter.ts";
import { isDetected, placeOf } from "./detect.ts";
import { packageOf } from "./package-tree.ts";
import { runSetup } from "./report.ts";

/** The whole of an adapter package's own command: `setup` and `uninstall`. Sets the exit code. */
export async function runAdapterCommand(adapters: readonly Adapter[], argv: string[] = process.argv): Promise<void> {
  const [first] = adapters;
  if (!first) throw new TypeError("runAdapterCommand needs at least one adapter.");
  const titles = adapters.map((adapter) => adapter.title).join(" and ");
  const program = new Command(`bridge-harness-${first.name}`).version(packageOf(first.module).version);
  const steps = [
    ["setup", `connect ${titles} to bridge-harness`],
    ["uninstall", "remove what setup added"],
  ] as const;

  for (const [step, description] of steps) {
    const names = adapters.flatMap((adapter) => [adapter.name, ...(adapter.aliases ?? [])]);
    program
      .command(step)
      .description(description)
      .addArgument(new Argument("[hosts...]", "by default, those that are found").choices(names))
      .option("--project", "for the project in this folder, not for the user")
      .option("--dry-run", "show what would change, and change nothing")
      .option("--force", "also replace or remove what you have edited")
      .action(async (named: string[], options: { project?: boolean; dryRun?: boolean; force?: boolean }) => {
        const chosen = adapters.filter((adapter) =>
          named.length > 0
            ? [adapter.name, ...(adapter.aliases ?? [])].some((name) => named.includes(name))
            : step === "uninstall" || isDetected(adapter, placeOf()),
        );
        const place = placeOf({ project: options.project ? process.cwd() : undefined });
        if (!(await runSetup(step, chosen.length > 0 ? chosen : [first], place, options))) process.exitCode = 1;
      });
  }
  await program.parseAsync(argv);
}
