import { chooseBroker, observe, projectHere, refuseInTheClear } from "@bridge-harness/connect/internal";
import type { Bridge } from "@bridge-harness/core";
import { drop, keep, keptStatus } from "@bridge-harness/keeper";
import { BridgeError, hasCode, poll, quote } from "@bridge-harness/system";
import { plainName } from "../site.ts";
import { reachAgent } from "./client.ts";
import { idOf, rowOf } from "./registration.ts";

export interface OutsideAgentOptions {
  readonly name: string;
  /** Of the agent, or of its card. */
  readonly url: string;
  /** Sent as a bearer token, to the origin of `url` only. It is kept in memory alone. */
  readonly token?: string;
  /** The variable from which the token is taken again after a reboot. Default: `BRIDGE_A2A_TOKEN_NAME`. */
  readonly tokenVariable?: string;
  /** Chooses the bridge. Default: `process.env`. */
  readonly env?: NodeJS.ProcessEnv;
}

const patienceMs = 30_000;

/**
 * Puts an A2A agent on the roster, in place of one that was added under that name. The keeper has a process stand
 * in for it until it is removed. Resolves with its name, once it can be addressed.
 */
export async function addOutsideAgent(options: OutsideAgentOptions): Promise<string> {
  const { token, env = process.env } = options;
  const name = plainName("the agent's name", options.name);
  const url = URL.parse(options.url.trim());
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new BridgeError(
      "INVALID_INPUT",
      "the agent's URL must start with http:// or https://, and hold no password.",
    );
  }
  if (token && !/^[ -~]+$/.test(token)) throw new BridgeError("INVALID_INPUT", "the token is not printable ASCII.");
  if (token && url.protocol === "http:") refuseInTheClear(chooseBroker(env).env, url.hostname, "Use https://");
  const namesake = await looking(env, async (bridge) => (await bridge.agents()).find((entry) => entry.name === name));
  const isTaken = namesake && namesake.status !== "offline" && namesake.id !== idOf(name, env);
  if (isTaken || name === "user" || name === "human") {
    throw new BridgeError("NAME_TAKEN", `${quote(name)} is another's name. Choose a different one.`);
  }

  const project = await looking(env, (bridge) => projectHere(bridge, env));
  await reachAgent({ url: url.href, token });
  const suffix = name.toUpperCase().replace(/\W+/g, "_");
  const [tokenVariable, urlVariable] = [
    options.tokenVariable ?? `BRIDGE_A2A_TOKEN_${suffix}`,
    `BRIDGE_A2A_URL_${suffix}`,
  ];
  // A query may hold a key, so a URL that has one is not written down either.
  const secrets = { [tokenVariable]: token, [urlVariable]: url.search ? url.href : undefined };
  await keep(
    { ...env, ...secrets },
    {
      name: rowOf(name),
      title: `the stand-in for the A2A agent ${name}`,
      module: new URL("outside-agent.js", import.meta.url),
      args: [name, project, url.search ? urlVariable : url.href, tokenVariable],
      keys: Object.keys(secrets),
      remedy: `To change or end it, run \`bridge-harness a2a add ${name} URL\` or \`a2a remove ${name}\`.`,
      restart: true,
    },
  );
  await looking(env, async (bridge) => {
    const hasFailed = async (): Promise<boolean> => (await keptStatus(env, rowOf(name)))?.state === "failing";
    await poll(async () => (await isOnline(bridge, idOf(name, env))) || hasFailed(), { withinMs: patienceMs });
    if (await isOnline(bridge, idOf(name, env))) return;
    const remedy = `See \`bridge-harness keeper logs ${rowOf(name)}\``;
    throw new BridgeError("A2A_UNREACHABLE", `the stand-in for ${quote(name)} did not come online. ${remedy}.`);
  });
  return name;
}

/** Takes it off the roster. The senders of the requests that it had are told. */
export async function removeOutsideAgent(typed: string, options: Pick<OutsideAgentOptions, "env"> = {}): Promise<void> {
  const { env = process.env } = options;
  const name = plainName("the agent's name", typed);
  if (!(await drop(env, rowOf(name)))) {
    throw new BridgeError("UNKNOWN_RECIPIENT", `no A2A agent ${quote(name)} was added here.`);
  }
  const id = idOf(name, env);
  await looking(env, async (bridge) => {
    await poll(async () => !(await isOnline(bridge, id)), { withinMs: patienceMs });
    // A process that was running has retired it.
    await bridge.forget(`id:${id}`).catch((error: unknown) => {
      if (!hasCode(error, "UNKNOWN_RECIPIENT")) throw error;
    });
  });
}

async function isOnline(bridge: Bridge, id: string): Promise<boolean> {
  return (await bridge.agents()).some((each) => each.id === id && each.status !== "offline");
}

function looking<T>(env: NodeJS.ProcessEnv, work: (bridge: Bridge) => Promise<T>): Promise<T> {
  const bridge = observe({ env });
  return work(bridge).finally(() => bridge.close());
}
