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
export type { ApplyOptions, Outcome } from "./apply.ts";
export { type Change, folderOf, type Json } from "./change.ts";
export { placeOf } from "./detect.ts";
export { addInstructions, addMcpServer, removeInstructions, removeMcpServer } from "./host-config.ts";
export { type FlagsFor, type LaunchFlags, type LaunchRequest, unsupportedPermissions } from "./launch-flags.ts";
export { type Loader, loaderFile } from "./loader.ts";
