export { brokerDetails, chosenVariables, machineSettings } from "./broker-variables.ts";
export { continueConversation } from "./conversations.ts";
export { isNetworkPrivate, refuseInTheClear, serversIn } from "./in-the-clear.ts";
export * from "./index.ts";
export { personOf } from "./person.ts";
export { projectHere } from "./project.ts";
export { chooseBroker, cleaned, selectBroker, selectOtherBroker } from "./select-broker.ts";
export { loadSettings, type NotifySettings, type Settings, settingsPath, settingsVersion } from "./settings.ts";
export { unknownSettings } from "./unknown-settings.ts";
