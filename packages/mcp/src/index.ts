export { type HiddenTool, type McpOptions, type McpSession, openMcpSession } from "./session.ts";
export { serveMcp, serveMcpOn } from "./stdio.ts";
