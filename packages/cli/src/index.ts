export { type Agent, BridgeError, type ConnectOptions, connect, type Message, observe } from "@bridge-harness/kit";
export {
  type ApplyOptions,
  addInstructions,
  addMcpServer,
  type Host,
  type McpServer,
  type Outcome,
  type Place,
  placeOf,
  removeInstructions,
  removeMcpServer,
} from "@bridge-harness/kit/install";
export { detectHosts, findHost } from "./hosts.ts";
