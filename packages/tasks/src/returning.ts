import * as z from "zod/mini";

/** An agent that is started again when it ends, and so keeps its task for however long it is away. */
export interface Returning {
  readonly agent: string;
  /** It comes back only when the person says so. */
  readonly isStopped?: boolean;
}

/** By the agent's id, in the table `returning`. */
export const returningSchema: z.ZodMiniType<Returning> = z.object({
  agent: z.string(),
  isStopped: z.optional(z.boolean()),
});
