export * from "./index.ts";
export { localServerPid, stopLocalServer } from "./local-server.ts";
