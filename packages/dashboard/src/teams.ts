import type { Agent, Bridge } from "@bridge-harness/core";
import { BridgeError, printable } from "@bridge-harness/system";
import { type MemberOutcome, startedTeams, teamDown, teamUpAgain } from "@bridge-harness/teams/internal";
import type { Person } from "./person.ts";
import type { TeamSummary } from "./protocol.ts";

/** The supervisor of workers is a command of `bridge-harness`, which only the dashboard's caller can find. */
export type StartSupervisor = (bridge: Bridge, env: NodeJS.ProcessEnv) => Promise<unknown>;

/** The teams that were started on this machine. A page names one by its key, and so can bring no file of its own. */
export class Teams {
  readonly #bridge: Bridge;
  readonly #env: NodeJS.ProcessEnv;
  readonly #person: Person;
  readonly #startSupervisor: StartSupervisor | undefined;

  constructor(bridge: Bridge, env: NodeJS.ProcessEnv, person: Person, startSupervisor?: StartSupervisor) {
    this.#bridge = bridge;
    this.#env = env;
    this.#person = person;
    this.#startSupervisor = startSupervisor;
  }

  list(): Promise<TeamSummary[]> {
    return Promise.all(
      startedTeams(this.#env).map(async ({ key, up, record: { name, folder, project, into, members } }) => ({
        key,
        name: printable(name),
        repository: await this.#bridge.repositoryOf(folder, project),
        into,
        members: members.length,
        up: up.length,
      })),
    );
  }

  /** Does what `team up` or `team down` does, and rejects if that failed for any member. */
  async turn(key: string, isUp: boolean): Promise<void> {
    const env = this.#env;
    const record = startedTeams(env).find((team) => team.key === key)?.record;
    if (!record) throw new BridgeError("INVALID_TEAM", "no such team has been started on this machine.");
    const { name, folder, project, members } = record;
    const hasWorkers = members.some(({ worker }) => worker);
    const act = (person: Agent): Promise<MemberOutcome[]> =>
      isUp
        ? teamUpAgain(person, env, record, async (shell) => hasWorkers && this.#startSupervisor?.(person, shell))
        : teamDown(person, env, { name, agents: [] });
    // The supervisor of workers answers by mail.
    const person = await this.#person.connect({ cwd: folder, project, sendOnly: !hasWorkers }, true);
    const failed = (await act(person).finally(() => person.close())).filter(({ ok }) => !ok);
    if (failed.length > 0) throw new Error(printable(failed.map(({ text }) => text).join("\n")));
  }
}
