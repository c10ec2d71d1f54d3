export {
  type BrokerEnvironment,
  type BrokerVariables,
  bridgeHome,
  brokerVariables,
  type ConnectOptions,
  chooseBroker,
  connect,
  connectPerson,
  continueConversation,
  createAgent,
  loadSettings,
  notifyVariables,
  observe,
  type Settings,
  selectBroker,
  spawnVariables,
} from "@bridge-harness/connect";
export type { Agent, Batch, Message, Status, TurnEnd, WakeRoute, Waker } from "@bridge-harness/core";
export { BridgeError, messageOf } from "@bridge-harness/core";
export { saveBrokerChoice } from "./broker-choice.ts";
export { describeMail, loopLimitNotice } from "./for-the-person.ts";
export { Membership, type MembershipOptions } from "./membership.ts";
export { answerCall, subagentRefusal } from "./plugin-call.ts";
export { promptly, takePromptly } from "./promptly.ts";
export { Succession, type SuccessionOptions } from "./succession.ts";
export { describeAdded, describeTask } from "./task-wording.ts";
export { refuseUnknown } from "./tools/arguments.ts";
export { attachArgument, filesToAttach, showAttachment } from "./tools/attachments.ts";
export { callTool, type ToolResult, tools } from "./tools/table.ts";
export type { Tool, ToolContext } from "./tools/tool.ts";
export { describeSent, describeUnanswered, reservationWarning } from "./wording.ts";
export { describeConflicts, describeLeftOut } from "./worktrees.ts";
