import type { RosterEntry } from "../identity/roster.ts";
import type { Schema } from "../protocol/codec.ts";
import type { Need } from "./need.ts";

/** What a feature is shown when it is asked which of its work nothing is going to move. */
export interface Inspection {
  readonly now: number;
  /** Every agent, however long it has been offline. */
  readonly roster: readonly RosterEntry[];
  records<T extends object>(
    name: string,
    schema: Schema<T>,
  ): { get(key: readonly string[]): Promise<T | undefined>; list(prefix?: readonly string[]): Promise<T[]> };
}

/** Such needs follow from what is stored, so they are true with no process running. */
export interface Inspector {
  readonly name: string;
  /** Of its records. Raise it when they gain a field that an older writer must not drop. Default 1. */
  readonly recordVersion?: number;
  inspect?(inspection: Inspection): Promise<readonly Need[]>;
}
