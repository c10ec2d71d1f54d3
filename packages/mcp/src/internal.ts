export * from "./index.ts";
export { serveMcpOn } from "./stdio.ts";
