import type { Statement } from "@bridge-harness/core/internal";
import * as z from "zod/mini";
import { type Account, accountKey, accountSchema, type Tables, teamKey } from "../counts/records.ts";
import { added, type Tally, tallySchema } from "../counts/tally.ts";
import type { Amount } from "./amount.ts";
import type { Scope } from "./ids.ts";

/** By the id of its scope. */
export interface Budget {
  readonly scope: Scope;
  /** The team's or the agent's, for people. */
  readonly name: string;
  /** Absent once the person has lifted it. */
  readonly limit?: Amount;
  /** What had been spent when it began or was last reset. */
  readonly before: readonly Tally[];
  /** Tokens that count toward it and that no account has. */
  readonly carried?: number;
  /** What a team file or a worker's definition last said. The limit follows that only when it changes. */
  readonly declared?: Declaration;
  /** Rises with each change, so that an earlier one cannot be put back. */
  readonly revision: number;
  readonly proof?: string;
}

export interface Declaration {
  readonly limit?: Amount;
  /** Counting starts again when this changes, as a worker's does with its conversation. */
  readonly period?: string;
}

const text = z.string().check(z.minLength(1));
const positive = z.optional(z.number().check(z.positive()));
const limit = z.optional(z.object({ dollars: positive, tokens: positive }));

export const budgetSchema: z.ZodMiniType<Budget> = z.object({
  scope: z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("team"), project: text, team: text }),
    z.object({ kind: z.literal("member"), project: text, team: text, name: text }),
    z.object({ kind: z.literal("agent"), agent: text, team: z.optional(text) }),
  ]),
  name: text,
  limit,
  before: z.array(tallySchema),
  carried: z.optional(z.number()),
  declared: z.optional(z.object({ limit, period: z.optional(text) })),
  revision: z.int(),
  proof: z.optional(text),
});

/** What the person's proof is of. */
export function statementOf({ proof, ...budget }: Budget): Statement {
  return ["budget", JSON.parse(JSON.stringify(budget))];
}

/** The budgets that an agent can be under, the narrowest first. */
export function scopesOf({ agent, team, project, name }: Account): Scope[] {
  const own: Scope = { kind: "agent", agent, team };
  return team ? [own, { kind: "member", project, team, name }, { kind: "team", project, team }] : [own];
}

export async function accountsIn(tables: Tables, scope: Scope): Promise<Account[]> {
  const accounts = tables("account", accountSchema);
  if (scope.kind === "agent") return [(await accounts.get(accountKey(scope))) ?? []].flat();
  return (await accounts.list(teamKey(scope.team))).filter(
    ({ project, name }) => project === scope.project && (scope.kind === "team" || name === scope.name),
  );
}

export function talliesOf(accounts: readonly Account[]): Tally[] {
  return accounts.flatMap(({ tallies }) => tallies).reduce<Tally[]>((all, tally) => added(all, tally), []);
}
