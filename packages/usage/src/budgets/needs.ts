import { derivedId, type Inspection, type Need, type RosterEntry } from "@bridge-harness/core/internal";
import { quote } from "@bridge-harness/system";
import { type OwnPrices, Prices, priceRemedy } from "../costs/prices.ts";
import { dayMs } from "../counts/records.ts";
import { amountText } from "./amount.ts";
import { budgetSchema } from "./records.ts";
import { addressOf, ownerOf, raiseCommand, type Standing, standingOf, standingText, stopsWork } from "./standing.ts";

const warnedFrom = 0.8;

/** A spent budget is shown while any of its agents runs, and for a day after its last request. */
export async function budgetNeeds({ now, roster, records }: Inspection, own: OwnPrices): Promise<Need[]> {
  const prices = new Prices(own);
  const found = (await records("budget", budgetSchema).list()).map(async (budget) => {
    const standing = await standingOf(records, budget, prices);
    if (!standing) return [];
    const covered = roster.filter((agent) => covers(standing, agent));
    const isRunning = covered.some(({ status }) => status !== "offline");
    const { at = now } = standing;
    if (!isRunning && !(stopsWork(standing) && covered.length > 0 && now - at < dayMs)) return [];
    const agent = covered.find(({ duty }) => duty === "lead") ?? covered[0];
    const holds = stopsWork(standing) ? covered.map(({ id }) => id) : undefined;
    return troublesOf(standing).map(
      ({ event, ...need }): Need => ({
        kind: "budget",
        id: derivedId("budget", standing.id, `${budget.revision}`, event),
        agent: agent ?? { id: standing.id, name: standing.name },
        about: standing.id,
        since: at,
        holds,
        ...need,
      }),
    );
  });
  return (await Promise.all(found)).flat();
}

export function covers({ scope, agents }: Pick<Standing, "scope" | "agents">, agent: RosterEntry): boolean {
  if (scope.kind === "agent") return agent.id === scope.agent;
  const isInTeam = agent.team === scope.team && agent.project === scope.project;
  return agents.includes(agent.id) || (isInTeam && (scope.kind === "team" || agent.name === scope.name));
}

function troublesOf(standing: Standing): (Pick<Need, "summary" | "detail" | "remedy"> & { event: string })[] {
  const { share, limit, unpriced, uncounted } = standing;
  const budget = `The budget of ${ownerOf(standing)}`;
  const raise = `\`${raiseCommand(standing)}\``;
  if (share >= 1) {
    const summary = `${budget} is spent: ${standingText(standing)}`;
    return [{ event: "spent", summary, remedy: `Its work and mail are kept. To go on, run ${raise}.` }];
  }
  if (unpriced) {
    const inTokens = `\`bridge-harness budget ${addressOf(standing)} AMOUNT tokens\``;
    const remedy = `${priceRemedy(unpriced)}, or run ${inTokens}.`;
    const summary = `${budget} is in dollars and a model has no price, so its work has stopped`;
    return [{ event: `unpriced ${unpriced}`, summary, detail: quote(unpriced), remedy }];
  }
  const warning = {
    event: "warned",
    summary: `${budget} is nearly spent: ${standingText(standing)}`,
    remedy: `Its work stops at ${amountText(limit)}. To allow more, run ${raise}.`,
  };
  const blind = uncounted.map((name) => ({
    event: `uncounted ${name}`,
    summary: `${budget} cannot cap ${name}, whose host does not say what it spends`,
    remedy: "Cap it at its provider, or use another host.",
  }));
  return [...(share >= warnedFrom ? [warning] : []), ...blind];
}
