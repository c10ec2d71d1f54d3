import { identityVariables } from "@bridge-harness/system";
import * as z from "zod/mini";

/** What one terminal shows. */
export interface View {
  readonly terminal: string;
  /** When the terminal started. A session that is older was resumed. */
  readonly since: number;
  /** Never a subagent's. The home screen has none. */
  readonly session?: string;
  /** The model that is picked on the home screen. */
  readonly model?: { readonly providerID: string; readonly id: string; readonly variant?: string };
  /** Those of its variables that concern the bridge. */
  readonly variables: Readonly<Record<string, string>>;
}

export const View: z.ZodMiniType<View> = z.object({
  terminal: z.string(),
  since: z.number(),
  session: z.optional(z.string()),
  model: z.optional(z.object({ providerID: z.string(), id: z.string(), variant: z.optional(z.string()) })),
  variables: z.record(z.string(), z.string()),
});

/** What the service wants of a terminal. */
export interface Wish {
  readonly show?: string;
}

/**
 * OpenCode 2 runs sessions and plugins in one background service, which does not know what its terminals show. So each
 * terminal keeps a call of `view` open. The answer is the service's wish, and a call that breaks is a terminal that closed.
 */
export const link: object = {
  id: "bridge-harness",
  methods: { view: { input: { type: "object" }, output: { type: "object" } } },
  events: {},
};

/** The service has the environment of whichever terminal started it. Each agent gets these from its own. */
export const terminalVariables: RegExp = /^(BRIDGE_|TMUX|ZELLIJ|CMUX_)/;
/** These say who an agent is, and hold no secret. */
export const ofOneAgent: RegExp = new RegExp(`^(${[...identityVariables, "BRIDGE_HOP_LIMIT"].join("|")})$`);
