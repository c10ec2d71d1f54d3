import { type Agent, BridgeError, outsiderOf } from "@bridge-harness/core/internal";
import type { Environment, TurnTool } from "@bridge-harness/headless";
import * as z from "zod/mini";
import type { Asking } from "./asking.ts";
import { bridgeTools } from "./bridge-tools.ts";
import { checkTools } from "./check-tool.ts";
import type { WorkerDefinition } from "./definitions.ts";
import type { Errand } from "./errand.ts";
import { hostVariables } from "./turn.ts";

/** A worker's name and project are its definition's, and its mail comes one turn at a time. */
const withheld = ["set_name", "use_bridge", "read"];
/** What a lead needs, and so gets on every host. */
const forLeading = ["task", "send", "list_agents"];
const opening = z.object({ id: z.string(), attachment: z.string().check(z.minLength(1)) });

/** An outsider's turn, or a review, reaches no other mail, no board and no agent. */
export async function workerTools(
  agent: Agent,
  worker: WorkerDefinition,
  errand: Errand,
  env: Environment,
  asking?: Asking,
): Promise<TurnTool[]> {
  const { seat, cwd, permissions } = errand;
  const all = bridgeTools(() => agent, { env, permissions });
  const outsider = seat === "apart" ? undefined : seat.outsider;
  const reading = all.filter(({ name }) => name === "read").map((read) => attachmentReader(agent, read, outsider));
  if (seat === "apart" || outsider) return reading;
  const others = all.filter(({ name }) => !withheld.includes(name));
  const check = permissions === "edit" ? await checkTools(cwd, env) : [];
  return [
    ...reading,
    ...check,
    ...(asking && (permissions === "read" || permissions === "edit")
      ? [asking.commandTool(cwd, hostVariables(env))]
      : []),
    ...others.map((tool) => ({ ...tool, lent: worker.duty === "lead" && forLeading.includes(tool.name) })),
  ];
}

function attachmentReader(agent: Agent, read: TurnTool, outsider: string | undefined): TurnTool {
  const text = { type: "string" };
  return {
    name: read.name,
    description: "Open a message's attachment: an image, or its text from offset on.",
    inputSchema: {
      type: "object",
      properties: { id: text, attachment: text, offset: { type: "number" } },
      required: ["id", "attachment"],
    },
    lent: true,
    async call(input, ...rest) {
      const id = opening.safeParse(input).data?.id;
      if (id === undefined) {
        throw new BridgeError(
          "INVALID_INPUT",
          "give id and attachment. A worker is handed its mail one turn at a time.",
        );
      }
      if (outsider && outsiderOf(await agent.message(id)) !== outsider) {
        throw new BridgeError("NOT_ALLOWED", "that message is not part of this conversation.");
      }
      return read.call(input, ...rest);
    },
  };
}
