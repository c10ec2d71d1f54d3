export {
  type ApplyOptions,
  addInstructions,
  addMcpServer,
  type Host,
  type HttpMcpServer,
  type McpServer,
  type Outcome,
  type Place,
  placeOf,
  removeInstructions,
  removeMcpServer,
} from "@bridge-harness/install";
export { type Agent, BridgeError, type ConnectOptions, connect, type Message, observe } from "@bridge-harness/kit";
export { detectHosts, findHost } from "./hosts.ts";
