export { type ConnectOptions, connect, connectPerson, createAgent, observe } from "./connect.ts";
export { continueConversation } from "./conversations.ts";
export { bridgeHome } from "./home.ts";
export { describeIssue } from "./issue.ts";
export { leaveTicket, removeTicket, spawnVariables } from "./released-tickets.ts";
export { type BrokerEnvironment, chooseBroker, saveBrokerChoice, selectBroker } from "./select-broker.ts";
export { loadSettings, type Settings, settingsPath } from "./settings.ts";
export { parseTypedJson, typedKey } from "./typed-json.ts";
