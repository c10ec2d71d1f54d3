// Setting budgets, which only the person can, and a worker for itself from its definition.
import type { Agent, Bridge, FeatureContext, RosterEntry } from "@bridge-harness/core";
import { fold, suggestion } from "@bridge-harness/core/internal";
import { BridgeError, quote } from "@bridge-harness/system";
import { type OwnPrices, Prices, priceRemedy } from "../costs/prices.ts";
import { accountSchema, tablesOf } from "../counts/records.ts";
import { usage } from "../feature.ts";
import { type Amount, isSameAmount, parseAmount, units } from "./amount.ts";
import { nudgeOnline } from "./guard.ts";
import { idOf, type Scope } from "./ids.ts";
import { accountsIn, type Budget, budgetSchema, type Declaration, statementOf, talliesOf } from "./records.ts";
import { ownerOf, type Standing, standingOf } from "./standing.ts";

type Owner = Pick<Budget, "scope" | "name">;

export interface BudgetChange {
  /** The whole new limit, or as a person typed it. `null` lifts the budget. Default: as it is. */
  readonly limit?: Amount | string | null;
  /** Counts from nothing again. */
  readonly reset?: boolean;
}

/** The budgets in force, of all teams and agents. */
export async function readBudgets(bridge: Bridge, own?: OwnPrices): Promise<Standing[]> {
  const [tables, prices] = [tablesOf(bridge), new Prices(own)];
  const [all, roster] = await Promise.all([tables("budget", budgetSchema).list(), bridge.agents({ all: true })]);
  const budgets = all.filter(({ scope }) => scope.kind !== "agent" || roster.some(({ id }) => id === scope.agent));
  const standings = await Promise.all(budgets.map((budget) => standingOf(tables, budget, prices)));
  return standings.filter((each) => each !== undefined).sort((a, b) => ownerOf(a).localeCompare(ownerOf(b)));
}

/** The budget of an agent, or of `team:NAME`. */
export async function findBudget(agent: Agent, address: string): Promise<Standing | undefined> {
  const id = idOf((await findOwner(agent, address)).scope);
  return (await readBudgets(agent, agent.feature(usage).prices())).find((budget) => budget.id === id);
}

/**
 * Sets, raises, resets or lifts the budget of an agent, of `team:NAME`, or with this id. A new one counts from now.
 * Work that it had stopped goes on. Rejects with `NOT_ALLOWED` unless `person` is the person.
 */
export async function setBudget(person: Agent, address: string, change: BudgetChange): Promise<Standing | undefined> {
  const { context, prices } = person.feature(usage);
  const owner = await findOwner(person, address);
  const earlier = await context.records("budget", budgetSchema).get([idOf(owner.scope)]);
  if (!change.limit && !earlier?.limit) {
    throw new BridgeError("NO_BUDGET", `${ownerOf(owner)} has no budget. Give an amount, such as \`20 dollars\`.`);
  }
  const limit = change.limit === null ? undefined : limitOf(change.limit, earlier?.limit);
  if (limit?.dollars && !earlier?.limit?.dollars) {
    const used = talliesOf(await accountsIn(context.records, owner.scope)).filter(({ dollars }) => !dollars);
    await refuseUnpriced(
      used.map(({ model }) => model),
      prices(),
    );
  }
  const budget = await save(context, await revised(context, owner, earlier, { limit, reset: change.reset }), true);
  return standingOf(context.records, budget, new Prices(prices()));
}

/** Follows a team file. Unless that has changed, the budget stays as it is: raised, and with what is spent. */
export async function declareBudget(person: Agent, owner: Owner, limit?: Amount): Promise<Standing | undefined> {
  const { context, prices } = person.feature(usage);
  const budget = await follow(context, owner, { limit }, { isPersons: true });
  return budget && standingOf(context.records, budget, new Prices(prices()));
}

/**
 * Holds an agent to a budget from its own definition. Call it before the agent takes mail. `carried` are the tokens
 * that it has spent in this period by its own count, which are taken on when its budget begins.
 */
export async function declareOwnBudget(agent: Agent, declared: Declaration, carried: number): Promise<void> {
  const { context, meter } = agent.feature(usage);
  const { id, name, team } = agent.self;
  const budget = await follow(context, { scope: { kind: "agent", agent: id, team }, name }, declared, { carried });
  if (budget) await (await meter()).guard.accept(budget);
}

/** Removes the budget of an agent that is gone for good. */
export async function dropBudget(agent: Agent, id: string): Promise<void> {
  const { context } = agent.feature(usage);
  await context.records("budget", budgetSchema).put([idOf({ kind: "agent", agent: id })], undefined);
}

/** A budget in dollars could not cap a model that has no price. */
export async function refuseUnpriced(models: readonly (string | undefined)[], own: OwnPrices): Promise<void> {
  const prices = new Prices(own);
  for (const model of new Set(models)) {
    if (!model || (await prices.knows(model))) continue;
    const remedy = `${priceRemedy(model)}, or give the budget in tokens`;
    throw new BridgeError("NO_PRICE", `the model ${quote(model)} has no price, so dollars cannot cap it. ${remedy}.`);
  }
}

/** Of a budget in both units, a typed amount changes only its own. */
function limitOf(given: Amount | string | undefined, earlier: Amount = {}): Amount {
  if (typeof given === "object") return given;
  if (given === undefined) return earlier;
  const [usual, second] = units.filter((unit) => earlier[unit] !== undefined);
  return second ? { ...earlier, ...parseAmount(given) } : parseAmount(given, usual);
}

async function follow(
  context: FeatureContext,
  owner: Owner,
  declared: Declaration,
  { isPersons = false, carried }: { readonly isPersons?: boolean; readonly carried?: number },
): Promise<Budget | undefined> {
  const earlier = await context.records("budget", budgetSchema).get([idOf(owner.scope)]);
  const isChanged = !isSameAmount(earlier?.declared?.limit, declared.limit);
  const reset = earlier?.declared !== undefined && earlier.declared.period !== declared.period;
  if (!isChanged && !reset) return earlier;
  const limit = isChanged ? declared.limit : earlier?.limit;
  return save(context, { ...(await revised(context, owner, earlier, { limit, reset, carried })), declared }, isPersons);
}

async function revised(
  { records, now }: FeatureContext,
  { scope, name }: Owner,
  earlier: Budget | undefined,
  { limit, reset, carried }: Pick<Budget, "limit" | "carried"> & Pick<BudgetChange, "reset">,
): Promise<Budget> {
  const begins = reset || !earlier?.limit;
  const start = begins ? { before: talliesOf(await accountsIn(records, scope)), carried } : earlier;
  const revision = Math.max((earlier?.revision ?? 0) + 1, Math.round(now()));
  return { scope, name, limit, before: start.before, carried: start.carried, declared: earlier?.declared, revision };
}

async function save(context: FeatureContext, given: Budget, isPersons: boolean): Promise<Budget> {
  const checked = budgetSchema.safeParse(given).data;
  if (!checked) throw new BridgeError("INVALID_INPUT", "a budget is a number of dollars or tokens above 0.");
  const budget = { ...checked, proof: isPersons ? context.proofs.prove(statementOf(checked)) : undefined };
  const { scope } = budget;
  await context.records("budget", budgetSchema).put([idOf(scope)], budget);
  if (isPersons)
    await nudgeOnline(context, ({ id, team }) => (scope.kind === "agent" ? id === scope.agent : team === scope.team));
  return budget;
}

/** A name without `team:` is an agent's if there is one. Among namesakes, those that run and are near come first. */
async function findOwner(person: Agent, address: string): Promise<Owner> {
  const tables = tablesOf(person);
  const [budgets, accounts, roster] = await Promise.all([
    tables("budget", budgetSchema).list(),
    tables("account", accountSchema).list(),
    person.agents({ all: true }),
  ]);
  const agents = roster.filter(({ host, origin }) => host !== "human" && !origin);
  const isBudgeted = (scope: Scope): boolean => budgets.some((each) => each.limit && idOf(each.scope) === idOf(scope));
  const scopeOf = (agent: RosterEntry): Scope => {
    const { id, team } = agent;
    const { name, project } = accounts.find((account) => account.agent === id && account.team === team) ?? agent;
    const own = { kind: "agent", agent: id, team } as const;
    return team && !isBudgeted(own) ? { kind: "member", project, team, name } : own;
  };
  const weight = ({ status, project }: Pick<RosterEntry, "project"> & Partial<RosterEntry>): number =>
    (status && status !== "offline" ? 2 : 0) + (project === person.self.project ? 1 : 0);
  const owners = [
    ...agents.map((agent) => ({ scope: scopeOf(agent), name: agent.name, weight: weight(agent) })),
    ...agents.flatMap((agent) => {
      const { team, project } = agent;
      return team ? { scope: { kind: "team", project, team } as const, name: team, weight: weight(agent) } : [];
    }),
    ...budgets.map(({ scope, name }) => ({ scope, name, weight: scope.kind === "agent" ? -1 : weight(scope) })),
  ].sort((a, b) => Number(a.scope.kind === "team") - Number(b.scope.kind === "team") || b.weight - a.weight);
  const [, prefix, name = ""] = /^(team\s*:)?\s*(.*)$/is.exec(address.trim()) ?? [];
  const found =
    owners.find(({ scope }) => idOf(scope) === name) ??
    owners.find((owner) => fold(owner.name) === fold(name) && (!prefix || owner.scope.kind === "team"));
  if (found) return found;
  const known = owners.map((owner) => (owner.scope.kind === "team" ? `team:${owner.name}` : owner.name));
  throw new BridgeError("UNKNOWN_RECIPIENT", `no agent or team ${quote(address)}. ${suggestion(address, known)}`);
}
