import * as acp from "@agentclientprotocol/sdk";
import { BridgeError, quote } from "@bridge-harness/system";
import * as z from "zod/mini";
import { type AcpAgent, titleOf } from "./agent.ts";
import { causeOf, isLoginError } from "./errors.ts";

export interface Opening {
  readonly cwd: string;
  readonly mcpServers: acp.McpServer[];
  /** A later turn has to find the session again. */
  readonly lasts: boolean;
  /** The session to go on with. */
  readonly earlier?: string;
  readonly model?: string;
}

export interface Session {
  readonly id: string;
  readonly model?: string;
}

const initialized = z.object({
  protocolVersion: z.number(),
  agentCapabilities: z.nullish(
    z.object({
      loadSession: z.nullish(z.boolean()),
      sessionCapabilities: z.nullish(z.object({ resume: z.nullish(z.object({})) })),
    }),
  ),
});
const choice = z.object({ value: z.string(), name: z.string() });
const modelOption = z.object({
  id: z.string(),
  category: z.literal("model"),
  currentValue: z.string(),
  options: z.array(z.union([choice, z.object({ options: z.array(choice) })])),
});
const opened = z.object({
  configOptions: z.nullish(z.array(z.unknown())),
  /** From before the protocol had `configOptions`. */
  models: z.nullish(z.object({ currentModelId: z.string() })),
});

export async function openSession(agent: AcpAgent, peer: acp.ClientContext, opening: Opening): Promise<Session> {
  const { cwd, mcpServers, earlier } = opening;
  const title = titleOf(agent);
  const { protocolVersion, agentCapabilities: able } = initialized.parse(
    await peer.request("initialize", { protocolVersion: acp.PROTOCOL_VERSION, clientCapabilities: {} }),
  );
  if (protocolVersion !== acp.PROTOCOL_VERSION) {
    const cause = `${title} speaks version ${protocolVersion} of the Agent Client Protocol, and not ${acp.PROTOCOL_VERSION}`;
    throw new BridgeError("UNSUPPORTED_VERSION", `${cause}. Upgrade it, or bridge-harness.`);
  }
  const resumes = Boolean(able?.sessionCapabilities?.resume);
  if (opening.lasts && !resumes && !able?.loadSession) {
    const cause = `${title} cannot load a conversation, so it would forget each turn`;
    throw new BridgeError("CANNOT_RESUME", `${cause}. Upgrade it, or choose another agent.`);
  }
  if (earlier === undefined) {
    const answer = await peer.request("session/new", { cwd, mcpServers });
    const id = z.object({ sessionId: z.string() }).parse(answer).sessionId;
    return { id, model: await chooseModel(title, peer, id, answer, opening.model) };
  }
  const place = { cwd, mcpServers, sessionId: earlier };
  // Loading sends the whole conversation again, and resuming does not.
  const request = resumes ? peer.request("session/resume", place) : peer.request("session/load", place);
  const answer = await request.catch((error: unknown) => {
    if (!(error instanceof acp.RequestError) || isLoginError(error)) throw error;
    const cause = `${title} could not load its conversation (${causeOf(error)})`;
    throw new BridgeError("CANNOT_RESUME", `${cause}. Run \`bridge-harness worker update NAME --reset\`.`);
  });
  return { id: earlier, model: await chooseModel(title, peer, earlier, answer, opening.model) };
}

/** Resolves with the name of the model that will answer, if the agent tells. */
async function chooseModel(
  title: string,
  peer: acp.ClientContext,
  sessionId: string,
  session: unknown,
  wanted: string | undefined,
): Promise<string | undefined> {
  const { configOptions, models } = opened.safeParse(session).data ?? {};
  const option = configOptions?.map((each) => modelOption.safeParse(each).data).find(Boolean);
  const choices = option?.options.flatMap((each) => ("options" in each ? each.options : [each])) ?? [];
  if (wanted === undefined) {
    const current = option?.currentValue ?? models?.currentModelId;
    // Some wrap the model's name in an id of their own.
    return choices.find(({ value, name }) => value === current && value.includes(`${name}(`))?.name ?? current;
  }
  if (!option && !models) {
    throw new BridgeError(
      "INVALID_INPUT",
      `${title} offers no choice of model. Leave it out, or put it in its command.`,
    );
  }
  const named = choices.find(({ value }) => value === wanted) ?? choices.find(({ name }) => name === wanted);
  const value = named?.value ?? wanted;
  const request = option
    ? peer.request("session/set_config_option", { sessionId, configId: option.id, value })
    : peer.request("session/set_model", { sessionId, modelId: value });
  await request.catch((error: unknown) => {
    if (!(error instanceof acp.RequestError)) throw error;
    const some = choices.slice(0, 10).map((each) => each.value);
    const known = some.length > 0 ? ` Its models include ${some.join(", ")}.` : "";
    throw new BridgeError("INVALID_INPUT", `${title} refused the model ${quote(wanted)} (${causeOf(error)}).${known}`);
  });
  return wanted;
}
