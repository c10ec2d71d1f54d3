import type { FeatureContext } from "@bridge-harness/core";
import { Guard } from "./budgets/guard.ts";
import type { OwnPrices } from "./costs/prices.ts";
import { Books } from "./counts/books.ts";
import type { TaskName } from "./counts/records.ts";
import type { ModelRequest } from "./counts/request.ts";

/** What runs in an agent that counts its requests, or has a budget. */
export class Meter {
  readonly books: Books;
  readonly guard: Guard;

  constructor(context: FeatureContext, prices: () => OwnPrices) {
    this.books = new Books(context);
    this.guard = new Guard(context, this.books, prices);
  }

  /** Once this resolves, an agent that has spent its budget is no longer woken. */
  async count(requests: readonly ModelRequest[], taskAt: (time: number) => TaskName | undefined): Promise<void> {
    await this.books.count(requests, taskAt);
    if (requests.length > 0) await this.guard.look(true);
  }
}
