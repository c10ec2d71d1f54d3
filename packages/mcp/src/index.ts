export { type HiddenTool, type McpOptions, serveMcp } from "./server.ts";
