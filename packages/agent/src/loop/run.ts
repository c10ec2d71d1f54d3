import type { Environment } from "@bridge-harness/headless";
import type { Basics } from "../config/setup.ts";
import type { Emit } from "../events.ts";
import type { Hooks } from "../extensions/hooks.ts";
import type { SelectedModel } from "../model/select.ts";
import type { Consent } from "../permissions/consent.ts";
import type { Gate } from "../permissions/gate.ts";

/** What all that happens in one turn shares. */
export interface Run {
  readonly setup: Basics;
  readonly env: Environment;
  readonly signal: AbortSignal;
  readonly model: SelectedModel;
  readonly gate: Gate;
  readonly hooks: Hooks;
  /** Absent where nobody can be asked. */
  readonly consent?: Consent;
  readonly emit: Emit;
  /** Another model of the same provider. */
  modelCalled(name: string): SelectedModel;
}
