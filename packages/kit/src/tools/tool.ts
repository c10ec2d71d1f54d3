import { type Agent, type Batch, BridgeError } from "@bridge-harness/core";
import { describeIssue } from "@bridge-harness/system/json";
import * as z from "zod/mini";
import { refuseUnknown } from "./arguments.ts";

export interface ToolContext {
  readonly agent: Agent;
  readonly signal?: AbortSignal;
  /** The longest that a call may wait. Default 25: some MCP clients give up after 30, and do not say so. */
  readonly longestWaitSeconds?: number;
  /** Default: `process.env`. */
  readonly env?: NodeJS.ProcessEnv;
  /** The model runs on another machine, so it may attach none of this one's files. */
  readonly remote?: boolean;
  /**
   * Asks the person before an action that messaging's pre-approval does not cover. A host that itself asks about
   * each such tool passes one that always agrees. If absent, such actions need the settings' consent.
   */
  readonly confirm?: (question: string) => Promise<boolean>;
}

export interface ToolOutput {
  readonly text: string;
  /** An attachment, in base64. Show it with the text if the host can. */
  readonly image?: { readonly mimeType: string; readonly data: string };
  /** The mail that `text` holds. Confirm it once the host has the result, and release it if the host never will. */
  readonly batch?: Batch;
}

export interface Tool {
  readonly name: string;
  readonly description: string;
  /** JSON Schema. */
  readonly inputSchema: { type: "object"; properties: Record<string, object>; required?: string[] };
  /** Whether `setup` lets a host run it with no prompt. */
  readonly preApproved: boolean;
  /** It changes nothing but what its agent has seen. A host in plan mode runs only such tools with no prompt. */
  readonly readOnly?: boolean;
  run(input: unknown, context: ToolContext): Promise<ToolOutput | string>;
}

export function defineTool<Shape extends z.core.$ZodShape>(tool: {
  name: string;
  description: string;
  input: Shape;
  preApproved?: boolean;
  readOnly?: boolean;
  run(input: z.infer<z.ZodMiniObject<Shape>>, context: ToolContext): Promise<ToolOutput | string>;
}): Tool {
  const { name, description, preApproved = true, readOnly } = tool;
  const schema = z.object(tool.input);
  let published: Tool["inputSchema"] | undefined;
  return {
    name,
    description,
    preApproved,
    readOnly,
    get inputSchema() {
      published ??= jsonSchemaOf(schema);
      return published;
    },
    async run(input, context) {
      refuseUnknown(name, Object.keys(tool.input), input ?? {});
      // Models often write null for an argument that they mean to leave out.
      const given = Object.entries(input ?? {}).filter(([, value]) => value !== null);
      const parsed = schema.safeParse(Object.fromEntries(given));
      if (!parsed.success) throw new BridgeError("INVALID_INPUT", `for ${name}, ${describeIssue(parsed.error)}.`);
      return tool.run(parsed.data, context);
    },
  };
}

function jsonSchemaOf(schema: z.ZodMiniObject): Tool["inputSchema"] {
  const { properties = {}, required } = z.toJSONSchema(schema, { io: "input" });
  const objects = Object.entries(properties).map(([key, value]) => [key, typeof value === "object" ? value : {}]);
  return { type: "object", properties: Object.fromEntries(objects), required };
}

export function described<Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema {
  z.globalRegistry.add(schema, { description });
  return schema;
}

export function waitMs(seconds: number, { longestWaitSeconds = 25 }: ToolContext): number {
  return Math.max(0, Math.min(seconds, longestWaitSeconds)) * 1000;
}
