export { Shares } from "./shares.ts";
export type { MemberStatus, ShareStatus } from "./status.ts";
export { isPartOfCode, longestCode } from "./wire/code.ts";
