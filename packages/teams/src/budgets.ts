import { loadSettings } from "@bridge-harness/connect/internal";
import type { Agent } from "@bridge-harness/core";
import { declareBudget, ownerOf, raiseCommand, refuseUnpriced, standingText } from "@bridge-harness/usage/internal";
import type { Team } from "./team-file.ts";

/** Puts a team file's budgets in force before any member starts, and tells how much of each is spent. */
export async function declareBudgets(
  person: Agent,
  env: NodeJS.ProcessEnv,
  { name: team, budget, agents }: Team,
  tell?: (line: string) => void,
): Promise<void> {
  const inDollars = agents.filter((member) => budget?.dollars ?? member.budget?.dollars);
  await refuseUnpriced(
    inDollars.map(({ model }) => model),
    loadSettings(env).prices ?? {},
  );
  const { project } = person.self;
  const standings = await Promise.all([
    declareBudget(person, { scope: { kind: "team", project, team }, name: team }, budget),
    ...agents.map(({ name, budget }) =>
      declareBudget(person, { scope: { kind: "member", project, team, name }, name }, budget),
    ),
  ]);
  for (const standing of standings.filter((each) => each !== undefined)) {
    const remedy = standing.share >= 1 ? ` No turn starts until you run \`${raiseCommand(standing)}\`.` : "";
    tell?.(`Budget of ${ownerOf(standing)}: ${standingText(standing)}.${remedy}`);
  }
}
