import { borrowTools } from "@bridge-harness/headless/internal";
import type { ExtensionApi } from "./host.ts";

/** The only extension of a worker's turn. It offers the tools that the supervisor serves. */
export default async function workerExtension(api: ExtensionApi): Promise<void> {
  for (const tool of await borrowTools(process.env)) {
    api.registerTool({
      name: `bridge_${tool.name}`,
      label: tool.name,
      description: tool.description,
      parameters: tool.inputSchema,
      loadMode: "essential",
      // The supervisor has already decided what this worker may do.
      approval: "read",
      async execute(_callId, input, signal = new AbortController().signal) {
        const images: { type: "image"; data: string; mimeType: string }[] = [];
        const text = await tool.call(input, signal, (image) => images.push({ ...image, type: "image" }));
        return { content: [{ type: "text", text }, ...images], details: {} };
      },
    });
  }
}
