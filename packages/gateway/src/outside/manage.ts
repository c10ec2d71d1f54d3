import { fork } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { bridgeHome, notifierEnvironment, observe, projectHere } from "@bridge-harness/connect/internal";
import { type Bridge, BridgeError, type RosterEntry } from "@bridge-harness/core";
import { hasCode, quote } from "@bridge-harness/system";
import * as z from "zod/mini";
import { plainName } from "../site.ts";
import { type Assignment, idOf, registrationOf } from "./registration.ts";

export interface OutsideAgentOptions {
  readonly name: string;
  /** Of the agent, or of its card. */
  readonly url: string;
  /** Sent as a bearer token, to the origin of `url` only. It is kept in memory alone. */
  readonly token?: string;
  /** Chooses the bridge. Default: `process.env`. */
  readonly env?: NodeJS.ProcessEnv;
}

const leavePatienceMs = 30_000;
const outcome = z.object({ code: z.optional(z.string()), detail: z.optional(z.string()) });

/**
 * Puts an A2A agent on the roster, in place of one that was added under that name. A process in the background stands
 * in for it, until it is removed or the machine restarts. Resolves with its name, once it can be addressed.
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
  const namesake = await looking(env, async (bridge) => (await bridge.agents()).find((entry) => entry.name === name));
  const isTaken = namesake && namesake.status !== "offline" && namesake.id !== idOf(name, env);
  if (isTaken || name === "user" || name === "human") {
    throw new BridgeError("NAME_TAKEN", `${quote(name)} is another's name. Choose a different one.`);
  }

  const project = await looking(env, (bridge) => projectHere(bridge, env));
  const child = fork(new URL("outside-agent.js", import.meta.url), {
    env: notifierEnvironment(env),
    cwd: bridgeHome(env),
    execArgv: [],
    detached: true,
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  const assignment: Assignment = { name, url: url.href, token, project };
  child.send(assignment);
  const died = once(child, "disconnect").then(() => [{ detail: "its process ended at once. Try again." }]);
  const [said] = await Promise.race([once(child, "message"), died]);
  if (child.connected) child.disconnect();
  child.unref();
  const { code = "A2A_UNREACHABLE", detail } = outcome.parse(said);
  if (detail) throw new BridgeError(code, detail);
  return name;
}

/** Takes it off the roster. The senders of the requests that it had are told. */
export async function removeOutsideAgent(typed: string, options: Pick<OutsideAgentOptions, "env"> = {}): Promise<void> {
  const { env = process.env } = options;
  const name = plainName("the agent's name", typed);
  const path = registrationOf(name, env);
  if (!existsSync(path)) throw new BridgeError("UNKNOWN_RECIPIENT", `no A2A agent ${quote(name)} was added here.`);
  await rm(path);
  const id = idOf(name, env);
  await looking(env, async (bridge) => {
    const entry = async (): Promise<RosterEntry | undefined> =>
      (await bridge.agents({ all: true })).find((each) => each.id === id);
    const deadline = performance.now() + leavePatienceMs;
    while (((await entry())?.status ?? "offline") !== "offline" && performance.now() < deadline) await sleep(100);
    // A process that was running has retired it.
    await bridge.forget(`id:${id}`).catch((error: unknown) => {
      if (!hasCode(error, "UNKNOWN_RECIPIENT")) throw error;
    });
  });
}

function looking<T>(env: NodeJS.ProcessEnv, work: (bridge: Bridge) => Promise<T>): Promise<T> {
  const bridge = observe({ env });
  return work(bridge).finally(() => bridge.close());
}
