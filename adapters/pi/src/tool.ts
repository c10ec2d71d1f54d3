import type { Agent, Batch } from "@bridge-harness/core";
import { callTool, promptly, type Tool, tools } from "@bridge-harness/kit";
import type { Context, ExtensionApi } from "./host.ts";
import type { Waking } from "./wake.ts";

/** Neither host gives a tool a deadline. */
const longestWaitSeconds = 3600;

/** A tool with actions of its own, as `task` has, lends them to the one tool. */
function actionsOf({ name, inputSchema: { properties } }: Tool): string[] {
  const { action = {} } = properties;
  return "enum" in action && Array.isArray(action.enum) ? action.enum : [name];
}

/** The kit's tools as the actions of one. It is a flat object, since several providers refuse a union at the top. */
function definition(): { description: string; parameters: object } {
  const lines = ["Talk to other coding agents. Pass an action and its arguments:"];
  const properties: Record<string, { description?: string; type?: string; enum?: string[] }> = {
    action: { type: "string", enum: tools.flatMap(actionsOf) },
  };
  for (const tool of tools) {
    const { name, description, inputSchema } = tool;
    const fields = Object.entries(inputSchema.properties).filter(([field]) => field !== "action");
    const signature = fields.map(([field]) => (inputSchema.required?.includes(field) ? field : `${field}?`));
    lines.push(`${actionsOf(tool).join("|")}(${signature.join(", ")}): ${description}`);
    for (const [field, schema] of fields) {
      const meanings = [properties[field]?.description, "description" in schema && `${name}: ${schema.description}`];
      const meaning = meanings.filter(Boolean).join(". ");
      // Where actions differ on a field, the one that takes more forms decides.
      const earlier = properties[field];
      properties[field] = {
        ...(earlier && "anyOf" in earlier ? earlier : schema),
        ...(meaning && { description: meaning }),
      };
    }
  }
  return { description: lines.join("\n"), parameters: { type: "object", properties, required: ["action"] } };
}

export function registerBridgeTool(api: ExtensionApi, waking: Waking, join: (context: Context) => Agent): void {
  /** Mail in results that have not entered the conversation yet. */
  const returned = new Set<Batch>();

  api.registerTool({
    name: "agent_bridge",
    label: "Agent bridge",
    ...definition(),
    loadMode: "essential",
    // That covers every action, so the kit asks through `confirm` before one that is more than messaging.
    approval: "read",
    // omp adds `i`, the call's intent, to every tool.
    async execute(_callId, { action, i: _intent, ...input }, signal, _onUpdate, context) {
      const lender = tools.find((tool) => tool.name !== action && actionsOf(tool).includes(String(action)));
      const confirm = (question: string) => waking.during(context.ui.confirm("bridge-harness", question, { signal }));
      const { text, notices, isError, image, batch } = await callTool(
        lender?.name ?? String(action),
        lender ? { ...input, action } : input,
        {
          agent: join(context),
          signal,
          longestWaitSeconds,
          confirm: context.hasUI ? confirm : undefined,
        },
      );
      const result = [text, ...notices].join("\n");
      if (isError) throw new Error(result);
      if (batch) returned.add(batch);
      return {
        content: [{ type: "text", text: result }, ...(image ? [{ type: "image" as const, ...image }] : [])],
        details: {},
      };
    },
  });

  api.on("message_end", ({ message }) => {
    if (returned.size === 0 || message.role !== "toolResult") return;
    const content = JSON.stringify(message.content);
    for (const batch of returned) {
      if (!content.includes(batch.id)) continue;
      returned.delete(batch);
      void promptly(batch.confirm());
    }
  });

  api.on("agent_end", () => {
    for (const batch of returned) batch.release();
    returned.clear();
  });
}
