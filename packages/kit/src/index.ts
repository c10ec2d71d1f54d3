export {
  type BrokerEnvironment,
  type BrokerVariables,
  bridgeHome,
  brokerVariables,
  type ConnectOptions,
  observe,
} from "@bridge-harness/connect";
export type { Agent, Batch, Message, Status, TurnEnd, UsageLimit, WakeRoute, Waker } from "@bridge-harness/core";
export { BridgeError, messageOf } from "@bridge-harness/core";
export {
  type DialogAnswer,
  type DialogRequest,
  type Dialogs,
  type HostDialog,
  refusalOf,
  replacementDiff,
  toolRequest,
} from "@bridge-harness/core/internal";
export { notifyVariables } from "@bridge-harness/notify/targets";
export type { HostShell } from "@bridge-harness/shell";
export { connect, connectPerson, createAgent } from "./connecting.ts";
export { describeMail, loopLimitNotice } from "./for-the-person.ts";
export { editRequest, questionsRequest } from "./host-requests.ts";
export { lastRecord } from "./last-record.ts";
export { Membership, type MembershipOptions } from "./membership.ts";
export { answerCall, subagentRefusal } from "./plugin-call.ts";
export { promptly, takePromptly } from "./promptly.ts";
export { Succession, type SuccessionOptions } from "./succession.ts";
export { callTool, type ToolResult, tools } from "./tools/table.ts";
export type { Tool, ToolContext } from "./tools/tool.ts";
export { reservationWarning } from "./wording.ts";
