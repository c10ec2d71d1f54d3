// Enough to list and call the tools. A server answers `tools/list` with this, before it loads what joining takes.
export { callTool, type ToolResult, tools } from "./table.ts";
export type { Tool, ToolContext } from "./tool.ts";
