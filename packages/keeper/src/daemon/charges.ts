import { isDeepStrictEqual } from "node:util";
import type { Need } from "@bridge-harness/core";
import { bridgeHome } from "@bridge-harness/system";
import { reach } from "@bridge-harness/system/background";
import { keeperName } from "../contact.ts";
import { checkOf, type Variables } from "../environment.ts";
import type { KeptStatus } from "../protocol.ts";
import { isOlder, release } from "../release.ts";
import { unreadableRows } from "../status.ts";
import { type Row, readRows, removeRow, saveRow } from "../table.ts";
import { Charge } from "./charge.ts";
import { needOf } from "./needs.ts";

const { env } = process;

/** The table, with the process of each row. Its methods are called one at a time. */
export class Charges {
  readonly #byName = new Map<string, Charge>();
  readonly #onEnd: () => void;
  #unreadable: KeptStatus[] = [];

  constructor(onEnd: () => void) {
    this.#onEnd = onEnd;
  }

  get all(): Charge[] {
    return [...this.#byName.values()];
  }

  get statuses(): KeptStatus[] {
    return [...this.all.map(({ status }) => status), ...this.#unreadable];
  }

  get needs(): Need[] {
    const troubled = this.all.filter(({ needsThePerson }) => needsThePerson);
    const unreadable = this.#unreadable.map((status) => needOf(status, Math.floor(performance.timeOrigin)));
    return [...troubled.map(({ status, since }) => needOf(status, since)), ...unreadable];
  }

  /** Reads the table, and takes over the processes that an earlier keeper left running. */
  async load(): Promise<void> {
    for (const row of readRows(env)) this.#byName.set(row.name, new Charge(row, this.#onEnd));
    for (const contact of await reach(bridgeHome(env), ({ name }) => name !== undefined && name !== keeperName)) {
      const charge = this.#byName.get(contact.process.name ?? "");
      if (!charge) {
        await contact.stop();
        continue;
      }
      // What was asked of it under the earlier keeper is not known.
      charge.askAgain();
      charge.awaitsSupply = true;
      charge.watch(contact);
    }
  }

  keep(given: Row, supply: Variables, isOutdated: boolean): void {
    const known = this.#byName.get(given.name);
    const isBehind = known && isOlder(given.release, known.row.release);
    const row = isBehind ? { ...given, module: known.row.module, release: known.row.release } : given;
    if (!isDeepStrictEqual(row, known?.row)) saveRow(env, row);
    const charge = Object.assign(known ?? new Charge(row, this.#onEnd), { row, supply, awaitsSupply: false });
    this.#byName.set(row.name, charge);
    charge.isOutdated ||= isOutdated;
    charge.askAgain();
  }

  supply(supplies: Readonly<Record<string, Variables>>, isAsked: boolean): void {
    for (const [name, supply] of Object.entries(supplies)) {
      const charge = this.#byName.get(name);
      if (!charge || (charge.supply && !isAsked)) continue;
      const check = checkOf(charge.row, supply);
      if (check !== charge.row.check) this.#rewrite(charge, { check });
      charge.supply = supply;
      charge.awaitsSupply &&= !isAsked;
      charge.askAgain();
    }
  }

  renew(modules: Readonly<Record<string, string>>): void {
    for (const [name, module] of Object.entries(modules)) {
      const charge = this.#byName.get(name);
      if (!charge) continue;
      this.#rewrite(charge, { module, release });
      charge.isOutdated = true;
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
    this.#unreadable = unreadableRows(env, (name) => !this.#byName.has(name));
    for (const { row, isFinished } of this.all) if (isFinished) await this.drop(row.name);
    return Math.min(...(await Promise.all(this.all.map((charge) => charge.tend()))));
  }

  /** They stay in the table. */
  async stop(): Promise<void> {
    await Promise.all(this.all.map((charge) => charge.stop()));
  }

  #rewrite(charge: Charge, change: Partial<Row>): void {
    charge.row = { ...charge.row, ...change };
    saveRow(env, charge.row);
  }
}
