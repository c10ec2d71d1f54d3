export type { Appearance } from "./appearance.ts";
export { type Outcome, type Relayed, StandIn, type StandInOptions } from "./stand-in.ts";
