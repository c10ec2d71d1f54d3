import { BridgeError } from "@bridge-harness/system";
import { describeIssue } from "@bridge-harness/system/json";
import * as z from "zod/mini";
import type { TurnTool } from "../backend.ts";

export function defineTool<Shape extends z.core.$ZodShape>(
  name: string,
  description: string,
  shape: Shape,
  run: (input: z.infer<z.ZodMiniObject<Shape>>) => Promise<string>,
): TurnTool {
  const schema = z.object(shape);
  const { $schema, ...inputSchema } = z.toJSONSchema(schema, { io: "input" });
  return {
    name,
    description,
    inputSchema,
    async call(input) {
      const parsed = schema.safeParse(input);
      if (parsed.success) return run(parsed.data);
      throw new BridgeError("INVALID_INPUT", `${describeIssue(parsed.error)}.`);
    },
  };
}
