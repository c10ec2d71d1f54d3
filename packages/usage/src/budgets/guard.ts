import { setTimeout as sleep } from "node:timers/promises";
import type { FeatureContext } from "@bridge-harness/core";
import pLimit from "p-limit";
import { type OwnPrices, Prices } from "../costs/prices.ts";
import type { Books } from "../counts/books.ts";
import { units } from "./amount.ts";
import { idOf } from "./ids.ts";
import { type Budget, budgetSchema, scopesOf, statementOf } from "./records.ts";
import { reasonOf, type Standing, standingOf, stopsWork } from "./standing.ts";

/** The request that spends a budget may be its turn's last, and such a turn is left to end by itself. */
const lastWordsMs = 1000;
/** A nudge can be lost, and a missing price is added with none. */
const lookAgainMs = 5000;
const untrusted = "It was raised by somebody whom this machine does not trust: see `bridge-harness device trust`";

/** Keeps one agent within its budgets. It runs in the agent's own process, so it needs no keeper. */
export class Guard {
  readonly #context: FeatureContext;
  readonly #books: Books;
  readonly #prices: () => OwnPrices;
  readonly #oneAtATime = pLimit(1);
  /** By id, as this process last accepted them. */
  readonly #budgets = new Map<string, Budget>();
  #isSpent = false;
  #isStopping = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(context: FeatureContext, books: Books, prices: () => OwnPrices) {
    this.#context = context;
    this.#books = books;
    this.#prices = prices;
    context.activity.onChange(() => this.#stopSoon());
    context.closed.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  /** Takes on a budget that this process has made itself, and so needs no proof of. */
  async accept(budget: Budget): Promise<void> {
    await this.#oneAtATime(() => this.#budgets.set(idOf(budget.scope), budget));
    await this.look();
  }

  /** Reads the budgets and what is spent, and holds or frees the agent. `hasSpent` if it has just counted a request. */
  look(hasSpent = false): Promise<void> {
    return this.#oneAtATime(async () => {
      const { activity, records } = this.#context;
      try {
        const refused = await this.#readBudgets();
        if (this.#budgets.size === 0) return;
        const prices = new Prices(this.#prices());
        const standings = await Promise.all(
          [...this.#budgets.values()].map((each) => standingOf(records, each, prices)),
        );
        const spent = standings.filter((each) => each !== undefined).filter(stopsWork);
        const isNews = !this.#isSpent;
        const [first] = spent;
        this.#isSpent = first !== undefined;
        if (!first) await activity.resumeTurn("Your last turn was stopped by a spent budget, which has been raised.");
        activity.holdWakes(first && `${reasonOf(first)}${refused.has(first.id) ? `. ${untrusted}` : ""}`);
        this.#stopSoon();
        if (isNews && hasSpent) await this.#tellTeam(spent);
      } finally {
        clearTimeout(this.#timer);
        const again = (): void => this.#context.inBackground("read its budget", this.look());
        if (this.#isSpent && !this.#context.closed.aborted) this.#timer = setTimeout(again, lookAgainMs).unref();
      }
    });
  }

  /** Resolves with the ids of those whose change it does not accept. */
  async #readBudgets(): Promise<Set<string>> {
    const table = this.#context.records("budget", budgetSchema);
    const refused = new Set<string>();
    const reading = scopesOf(await this.#books.account()).map(async (scope) => {
      const id = idOf(scope);
      const [stored, known] = [await table.get([id]), this.#budgets.get(id)];
      if (!stored || idOf(stored.scope) !== id) return;
      if (!known || this.#mayReplace(stored, known)) this.#budgets.set(id, stored);
      else refused.add(id);
    });
    await Promise.all(reading);
    return refused;
  }

  /** Anyone on the bridge may lower a budget, as anyone may pause an agent. Only the person can allow more. */
  #mayReplace(next: Budget, known: Budget): boolean {
    const counting = ({ scope, before, carried }: Budget): string => JSON.stringify([scope, before, carried]);
    const isNoHigher = units.every((unit) => (next.limit?.[unit] ?? Infinity) <= (known.limit?.[unit] ?? Infinity));
    if (!known.limit || (isNoHigher && counting(next) === counting(known))) return true;
    return next.revision > known.revision && this.#context.proofs.verify(statementOf(next), next.proof);
  }

  #stopSoon(): void {
    const { activity, closed, inBackground } = this.#context;
    if (!this.#isSpent || this.#isStopping || !activity.isBusy) return;
    this.#isStopping = true;
    const stop = async (): Promise<void> => {
      // A worker knows by itself whether its turn needs another request.
      if (!activity.answersInTurn) await sleep(lastWordsMs, undefined, { ref: false });
      if (this.#isSpent && !closed.aborted) await activity.suspendTurn();
    };
    inBackground(
      "stop its turn",
      stop().finally(() => {
        this.#isStopping = false;
      }),
    );
  }

  async #tellTeam(spent: readonly Standing[]): Promise<void> {
    const { team, id } = this.#context.self();
    if (spent.some(({ scope }) => scope.kind === "team")) {
      await nudgeOnline(this.#context, (agent) => agent.team === team && agent.id !== id);
    }
  }
}

/** Has these agents look at their budgets. One that is offline does so when it connects. */
export async function nudgeOnline(
  { nudges, directory }: FeatureContext,
  whom: (agent: { readonly id: string; readonly team?: string }) => boolean,
): Promise<void> {
  const ids = (await nudges.agents()).filter((agent) => !agent.origin && whom(agent)).map(({ id }) => id);
  const online = await directory.areOnline(ids);
  await nudges.send(ids.filter((_, index) => online[index]));
}
