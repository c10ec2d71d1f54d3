/** For a program that keeps a broker connection of its own. */
export { Link } from "../connection/link.ts";
export { Signal } from "../signal.ts";
export type { Appearance } from "./appearance.ts";
export { type Outcome, type Relayed, StandIn, type StandInOptions } from "./stand-in.ts";
