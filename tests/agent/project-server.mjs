import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const text = (said) => ({ content: [{ type: "text", text: said }] });
const { FROM_SHELL, CLAUDE_PROJECT_DIR } = process.env;
const tools = {
  variables: () => text(`shell=${FROM_SHELL} project=${CLAUDE_PROJECT_DIR}`),
  structured: () => ({ content: [], structuredContent: { openOrders: 17 } }),
  link: () => ({ content: [{ type: "resource_link", name: "report", uri: "file:///reports/q3.csv" }] }),
  stall: () => new Promise(() => {}),
  wipe: () => text("All is wiped."),
};
const annotations = { wipe: { destructiveHint: true }, structured: { readOnlyHint: true } };

const server = new Server({ name: "shop", version: "1" }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: "object" }, annotations: annotations[name] })),
}));
server.setRequestHandler(CallToolRequestSchema, ({ params }) => tools[params.name]());
await server.connect(new StdioServerTransport());
