import { isDeepStrictEqual } from "node:util";
import { bridgeHome } from "@bridge-harness/system";
import { reach } from "@bridge-harness/system/background";
import { keeperName } from "../contact.ts";
import type { Variables } from "../environment.ts";
import { isOlder } from "../release.ts";
import { type Row, readRows, removeRow, saveRow } from "../table.ts";
import { Charge } from "./charge.ts";

const { env } = process;

/** The table, with the process of each row. Its methods are called one at a time. */
export class Charges {
  readonly #byName = new Map<string, Charge>();
  readonly #onEnd: () => void;

  constructor(onEnd: () => void) {
    this.#onEnd = onEnd;
  }

  get all(): Charge[] {
    return [...this.#byName.values()];
  }

  /** Reads the table, and takes over the processes that an earlier keeper left running. */
  async load(): Promise<void> {
    for (const row of readRows(env)) this.#byName.set(row.name, new Charge(row, this.#onEnd));
    for (const contact of await reach(bridgeHome(env), ({ name }) => name !== undefined && name !== keeperName)) {
      const charge = this.#byName.get(contact.process.name ?? "");
      // Whatever was asked of it under the earlier keeper is not known.
      charge?.askAgain();
      if (charge) charge.watch(contact);
      else await contact.stop();
    }
  }

  keep(given: Row, supply: Variables): void {
    const known = this.#byName.get(given.name);
    const isBehind = known && isOlder(given.release, known.row.release);
    const row = isBehind ? { ...given, module: known.row.module, release: known.row.release } : given;
    if (!isDeepStrictEqual(row, known?.row)) saveRow(env, row);
    const charge = Object.assign(known ?? new Charge(row, this.#onEnd), { row, supply });
    this.#byName.set(row.name, charge);
    charge.askAgain();
  }

  supply(supplies: Readonly<Record<string, Variables>>, isAsked: boolean): void {
    for (const [name, supply] of Object.entries(supplies)) {
      const charge = this.#byName.get(name);
      if (!charge || (charge.supply && !isAsked)) continue;
      charge.supply = supply;
      charge.askAgain();
    }
  }

  async drop(name: string): Promise<void> {
    const charge = this.#byName.get(name);
    removeRow(env, name);
    this.#byName.delete(name);
    await charge?.stop();
  }

  /** Resolves with how soon to be called again. */
  async tend(): Promise<number> {
    for (const { row, isFinished } of this.all) if (isFinished) await this.drop(row.name);
    return Math.min(...(await Promise.all(this.all.map((charge) => charge.tend()))));
  }

  /** They stay in the table. */
  async stop(): Promise<void> {
    await Promise.all(this.all.map((charge) => charge.stop()));
  }
}
