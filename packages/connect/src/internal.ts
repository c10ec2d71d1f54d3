export { brokerDetails, chosenVariables, machineSettings } from "./broker-variables.ts";
export { continueConversation } from "./conversations.ts";
export { isLoopback, isNetworkPrivate, refuseInTheClear, serversIn } from "./in-the-clear.ts";
export * from "./index.ts";
export { type KeptDashboard, keptDashboard, saveKeptDashboard } from "./kept-dashboard.ts";
export { personOf } from "./person.ts";
export { isPublicKey, type Machine, publicKeyOf, saveMachines, trustedMachines } from "./person-keys.ts";
export { projectHere } from "./project.ts";
export { personsProofs, proofsOf, provingFor } from "./proofs.ts";
export { chooseBroker, cleaned, selectBroker, selectOtherBroker } from "./select-broker.ts";
export { loadSettings, type NotifySettings, type Settings, settingsPath, settingsVersion } from "./settings.ts";
export {
  conversationOfSpawned,
  leaveConversation,
  noteConversation,
  noteTurn,
  spawnedWith,
  wasInTurn,
} from "./spawned.ts";
export { unknownSettings } from "./unknown-settings.ts";
