export type {
  Adapter,
  CheckContext,
  Finding,
  Gaps,
  Host,
  HostFiles,
  HttpMcpServer,
  McpServer,
  Place,
  SetupContext,
  SpawnContext,
  SpawnHooks,
} from "./adapter.ts";
export { runAdapterCommand } from "./adapter-command.ts";
export { type ApplyOptions, applyChanges, type Outcome } from "./apply.ts";
export { saveBrokerChoice } from "./broker-choice.ts";
export { type Change, folderOf, type Json } from "./change.ts";
export { checkHost, checkInstalled } from "./check.ts";
export { isDetected, placeOf } from "./detect.ts";
export { appendJsonItem } from "./formats/jsonc.ts";
export { addInstructions, addMcpServer, removeInstructions, removeMcpServer } from "./host-config.ts";
export { copyPackage, keepPackage } from "./lasting-copy.ts";
export { type Loader, loaderFile } from "./loader.ts";
export { type InstalledHost, installedHosts } from "./receipts.ts";
export { describeOutcomes, runSetup } from "./report.ts";
export { setupHost, uninstallHost } from "./setup.ts";
