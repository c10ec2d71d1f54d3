import { BridgeError } from "@bridge-harness/system";

/**
 * What the person says: a purpose, then any JSON values. The receiver builds it from what it knows itself. It holds the
 * whole decision and something that is used once, such as a request's random id, so its proof is good for nothing else.
 */
export type Statement = readonly [purpose: string, ...subject: unknown[]];

/** Tells the person's word from anybody's who can write to the broker. */
export interface Proofs {
  /** True only for the person: never for an agent, its shell or a check. */
  readonly canProve: boolean;
  /** Throws `NOT_ALLOWED` unless `canProve`. */
  prove(statement: Statement): string;
  /** Whether this home's person made the proof, here or on a machine that they trust. It never throws. */
  verify(statement: Statement, proof: string | undefined): boolean;
  /** For a statement that its receiver did not ask for: notes that it was acted on, until it expires at `until`. */
  spend(statement: Statement, until: number): void;
  isSpent(statement: Statement, until: number): boolean;
}

/** Of a client that has no home. */
export const noProofs: Proofs = {
  canProve: false,
  prove() {
    const remedy = "Run it in a terminal of your own, without BRIDGE_AGENT_ID and BRIDGE_DISPLAY_NAME";
    throw new BridgeError("NOT_ALLOWED", `only the person may do this, and this is an agent. ${remedy}.`);
  },
  verify: () => false,
  spend() {},
  isSpent: () => false,
};
