export type { Adapter, CheckContext, Finding, Host, HostFiles, McpServer, Place, SetupContext } from "./adapter.ts";
export { runAdapterCommand } from "./adapter-command.ts";
export { type ApplyOptions, applyChanges, type Outcome } from "./apply.ts";
export { type Change, folderOf, type Json } from "./change.ts";
export { isDetected, placeOf } from "./detect.ts";
export { type InstalledHost, installedHosts } from "./receipts.ts";
export { describeOutcomes, runSetup } from "./report.ts";
export { checkHost, setupHost, uninstallHost } from "./setup.ts";
