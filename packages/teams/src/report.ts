import { loadSettings, personOf } from "@bridge-harness/connect/internal";
import type { Bridge } from "@bridge-harness/core";
import { hasCode } from "@bridge-harness/system";
import type { Task } from "@bridge-harness/tasks";
import { gatherReport, type Report } from "@bridge-harness/usage/internal";

export interface ReportOptions {
  /** A folder of the repository. */
  readonly cwd: string;
  /** Default: that of `cwd`. */
  readonly repository?: string;
  /** Default: a day ago. */
  readonly since?: number;
  /** For one run of a team: its name, its tasks and its landing branch. */
  readonly run?: { readonly team: string; readonly tasks: readonly Task[]; readonly into?: string };
}

const dayMs = 24 * 60 * 60 * 1000;

/** What the person reads when they come back. */
export async function readReport(bridge: Bridge, env: NodeJS.ProcessEnv, options: ReportOptions): Promise<Report> {
  const { cwd, since = Date.now() - dayMs, run } = options;
  const { readWork } = await import("@bridge-harness/landing");
  return gatherReport(bridge, {
    repository: options.repository ?? (await bridge.repositoryOf(cwd, env.BRIDGE_PROJECT?.trim() || undefined)),
    cwd,
    env,
    person: personOf(env).id,
    since,
    team: run?.team,
    tasks: run?.tasks,
    prices: loadSettings(env).prices,
    async branchesOf(names) {
      // Where the work was done on another machine, `cwd` may be no checkout.
      const stateOf = (into: string) =>
        readWork({ cwd, into }, env).catch((error: unknown) =>
          hasCode(error, "GIT_FAILED") ? undefined : Promise.reject(error),
        );
      const states = await Promise.all((run?.into ? [run.into] : names).map(stateOf));
      return states
        .filter((state) => state !== undefined)
        .map(({ into, base, ahead, baseCheck, mergeCommand }) => ({ into, base, ahead, baseCheck, mergeCommand }));
    },
  });
}
