import type { Environment } from "@bridge-harness/headless";
import type { Definition } from "../config/definitions.ts";
import type { Emit } from "../events.ts";
import type { Hooks } from "../extensions/hooks.ts";
import type { SelectedModel } from "../model/select.ts";
import type { Consent } from "../permissions/consent.ts";
import type { Gate } from "../permissions/gate.ts";
import { parseRule } from "../permissions/rules.ts";
import type { Basics } from "../setup/setup.ts";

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

/** Takes on the guards of a skill or a command: its `disallowed-tools` for this turn, and its hooks for the session. */
export function adopt({ setup, gate, hooks }: Run, definition: Definition): void {
  const withheld = definition.disallowedTools.map((rule) => parseRule(rule, setup.places, definition.file));
  gate.withheld = [...gate.withheld, ...withheld];
  hooks.adopt(setup.guards.get(definition.file) ?? []);
}

/** What `${NAME}` stands for in a skill or a command. */
export function variablesOf({ setup, hooks }: Pick<Run, "setup" | "hooks">): Environment {
  return { CLAUDE_PROJECT_DIR: setup.places.root, CLAUDE_SESSION_ID: hooks.sessionId };
}
