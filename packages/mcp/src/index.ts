export { type HiddenTool, type McpOptions, type McpSession, openMcpSession } from "./session.ts";
export { serveMcp } from "./stdio.ts";
