import { quote } from "@bridge-harness/system";
import type { Prices } from "../costs/prices.ts";
import type { Tables } from "../counts/records.ts";
import { added, tokensOf } from "../counts/tally.ts";
import { type Amount, amountText, units } from "./amount.ts";
import { idOf, type Scope } from "./ids.ts";
import { accountsIn, type Budget, talliesOf } from "./records.ts";

/** How much of a budget is used. */
export interface Standing {
  readonly id: string;
  readonly scope: Scope;
  readonly name: string;
  readonly limit: Amount;
  /** In the units of its limit. */
  readonly spent: Amount;
  /** From 0, and 1 or more once it is spent. */
  readonly share: number;
  /** A model that it has no price for, if it is in dollars. That stops the work too, since nothing would cap it. */
  readonly unpriced?: string;
  /** The agents whose hosts gave no tokens for some request. */
  readonly uncounted: readonly string[];
  /** The ids of the agents that have spent under it, and when one last did. */
  readonly agents: readonly string[];
  readonly at?: number;
}

/** Undefined if it has been lifted. */
export async function standingOf(tables: Tables, budget: Budget, prices: Prices): Promise<Standing | undefined> {
  const { scope, name, limit, before, carried = 0 } = budget;
  if (!limit) return undefined;
  const accounts = await accountsIn(tables, scope);
  const tallies = before.reduce((left, tally) => added(left, tally, -1), talliesOf(accounts));
  const isInDollars = limit.dollars !== undefined;
  const priced = isInDollars
    ? tallies.filter(({ inputTokens, dollars }) => (inputTokens ?? dollars) !== undefined)
    : [];
  await prices.prepare(priced);
  const costs = priced.map((tally) => prices.dollarsOf(tally, Date.now()));
  const spent = {
    dollars: isInDollars ? costs.reduce<number>((total, cost = 0) => total + cost, 0) : undefined,
    tokens: limit.tokens && tallies.reduce((total, tally) => total + tokensOf(tally), carried),
  };
  const unpriced = priced[costs.indexOf(undefined)];
  const isBlind = ({ inputTokens, dollars }: (typeof tallies)[number]): boolean =>
    inputTokens === undefined && (dollars === undefined || limit.tokens !== undefined);
  return {
    id: idOf(scope),
    scope,
    name,
    limit,
    spent,
    share: Math.max(...units.map((unit) => (spent[unit] ?? 0) / (limit[unit] ?? Infinity))),
    unpriced: unpriced && (unpriced.model ?? "unnamed"),
    uncounted: accounts.filter((account) => account.tallies.some(isBlind)).map((account) => account.name),
    agents: accounts.map(({ agent }) => agent),
    at: accounts.length > 0 ? Math.max(...accounts.map(({ at }) => at)) : undefined,
  };
}

export function stopsWork({ share, unpriced }: Standing): boolean {
  return share >= 1 || unpriced !== undefined;
}

/** Such as `team shop` or `api`. */
export function ownerOf({ scope, name }: Pick<Standing, "scope" | "name">): string {
  return scope.kind === "team" ? `team ${name}` : name;
}

/** Such as `$4.20 of $20.00 (21%)`. */
export function standingText({ spent, limit, share, unpriced }: Standing): string {
  return `${unpriced ? "at least " : ""}${amountText(spent)} of ${amountText(limit)} (${Math.floor(share * 100)}%)`;
}

/** Why its agents are not woken, as the roster says it. */
export function reasonOf(standing: Standing): string {
  const { scope, limit, unpriced, share } = standing;
  const budget = `${scope.kind === "team" ? "its team's" : "its"} budget of ${amountText(limit)}`;
  if (unpriced && share < 1) return `${budget} has no price for the model ${quote(unpriced)}`;
  return `${budget} is spent; a person can run \`${raiseCommand(standing)}\``;
}

/** It suggests twice the limit, or twice what is spent. */
export function raiseCommand(standing: Standing): string {
  const { limit, spent } = standing;
  const raised = units.flatMap((unit) => {
    const most = limit[unit];
    if (most === undefined || (spent[unit] ?? 0) / most < standing.share) return [];
    return `${Number((2 * Math.max(most, spent[unit] ?? 0)).toPrecision(2))} ${unit}`;
  });
  return `bridge-harness budget ${addressOf(standing)} ${raised[0]}`;
}

/** A remedy is pasted into a shell, and a team can have any name. */
export function addressOf({ id, scope, name }: Standing): string {
  if (!/^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]*$/u.test(name)) return id;
  return scope.kind === "team" ? `team:${name}` : name;
}
