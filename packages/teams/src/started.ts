// The teams that the person has started in this home, for a caller that has neither their file nor their shell.
import { existsSync } from "node:fs";
import type { Agent } from "@bridge-harness/core";
import { modelKeys } from "@bridge-harness/keeper";
import { BridgeError } from "@bridge-harness/system";
import { restartEnvironment } from "./keeping.ts";
import { isWatched, MemberFiles } from "./member-state.ts";
import type { MemberOutcome } from "./team.ts";
import { readTeam } from "./team-file.ts";
import { digestOfTeam, readTeamRecords, type TeamRecord, teamKey } from "./team-record.ts";
import { teamUp } from "./up.ts";

export interface StartedTeam {
  readonly key: string;
  readonly record: TeamRecord;
  /** The members that the keeper keeps running. */
  readonly up: readonly string[];
}

export function startedTeams(env: NodeJS.ProcessEnv): StartedTeam[] {
  return readTeamRecords(env)
    .filter(({ folder }) => existsSync(folder))
    .map((record) => ({
      key: teamKey(env, record),
      record,
      up: record.members.map(({ name }) => name).filter((name) => isWatched(new MemberFiles(env, record, name).read())),
    }));
}

/**
 * `team up`, with the variables of the shell that last ran it. A team's file grants commands and permissions, and an
 * agent may have edited it, so one that has changed since then is refused. `prepare` is called once nothing is amiss.
 */
export async function teamUpAgain(
  person: Agent,
  env: NodeJS.ProcessEnv,
  record: TeamRecord,
  prepare: (env: NodeJS.ProcessEnv) => Promise<unknown>,
): Promise<MemberOutcome[]> {
  const { file, folder, shell } = record;
  const command = `\`bridge-harness team up\` in ${folder}`;
  const team = file && (await readTeam(file.path));
  if (!team || digestOfTeam(team) !== file.digest) {
    throw new BridgeError(
      "NOT_ALLOWED",
      `the team's file has changed since you started it. Read it, and run ${command}.`,
    );
  }
  const hadKeys = modelKeys(Object.fromEntries(shell?.others.map((name) => [name, "set"]) ?? []));
  const missing = hadKeys.filter((name) => shell?.others.includes(name) && env[name] === undefined);
  if (missing.length > 0) {
    throw new BridgeError(
      "SPAWN_FAILED",
      `the team had ${missing.join(" and ")}, and this process has not. Run ${command}.`,
    );
  }
  const variables = restartEnvironment(record, env);
  await prepare(variables);
  return teamUp(person, variables, team, { file: file.path });
}
