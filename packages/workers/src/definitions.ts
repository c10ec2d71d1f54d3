import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { agentName, BridgeError, type Duty, derivedId, duties } from "@bridge-harness/core/internal";
import { type Environment, type Permissions, permissionLevels } from "@bridge-harness/headless/internal";
import { bridgeHome } from "@bridge-harness/kit";
import { hasCode, quote } from "@bridge-harness/system";
import * as z from "zod/mini";
import { readStored, writeStored } from "./stored.ts";

export interface WorkerDefinition {
  readonly name: string;
  /** Gives the worker its id and mailbox, which a later worker of the same name does not inherit. */
  readonly key: string;
  /** Names the file of its conversation. */
  readonly conversation: string;
  readonly host: string;
  /** The command of an agent that has no adapter. */
  readonly acp?: string;
  readonly cwd: string;
  readonly project?: string;
  readonly permissions: Permissions;
  /** It asks its person about a command that its permissions do not cover. */
  readonly ask?: boolean;
  readonly model?: string;
  readonly system?: string;
  /** In tokens, input and output together. */
  readonly budget?: number;
  readonly budgetDollars?: number;
  readonly timeoutSeconds?: number;
  readonly role?: string;
  readonly hopLimit?: number;
  readonly requestedBy?: string;
  /** It is in a person's team file. */
  readonly member?: boolean;
  readonly team?: string;
  /** A `lead` has the `task` tool on every host. Default: `work` if it may edit, and otherwise `read`. */
  readonly duty?: Duty;
  /** Variables on top of the supervisor's. They may be secret. */
  readonly env?: Readonly<Record<string, string>>;
}

const text = z.optional(z.string());
const amount = z.optional(z.number().check(z.positive()));
const definition = z.object({
  key: z.string(),
  conversation: z.uuid(),
  host: z.string(),
  acp: text,
  cwd: z.string(),
  project: text,
  permissions: z.enum(permissionLevels),
  ask: z.optional(z.boolean()),
  model: text,
  system: text,
  budget: amount,
  budgetDollars: amount,
  timeoutSeconds: amount,
  role: text,
  hopLimit: amount,
  requestedBy: text,
  member: z.optional(z.boolean()),
  team: text,
  duty: z.optional(z.enum(duties)),
  env: z.optional(z.record(z.string(), z.string())),
});
const fileName = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,47}$/u;

/** The workers of one `BRIDGE_HOME`: `NAME.json` defines one, and the folder `data/NAME` holds the rest. */
export class Definitions {
  readonly folder: string;

  constructor(env: Environment) {
    this.folder = join(bridgeHome(env), "workers");
  }

  async names(): Promise<string[]> {
    const files = await readdir(this.folder).catch((error: unknown) => {
      if (hasCode(error, "ENOENT")) return [];
      throw error;
    });
    return files.flatMap((file) => /^(.+)\.json$/.exec(file)?.[1] ?? []).filter((name) => fileName.test(name));
  }

  find(typed: string): Promise<WorkerDefinition | undefined> {
    const name = workerName(typed);
    return readStored(this.#file(name), definition).then((stored) => stored && { name, ...stored });
  }

  async get(typed: string): Promise<WorkerDefinition> {
    const found = await this.find(typed);
    if (found) return found;
    throw await this.#unknown(typed);
  }

  async save({ name, ...rest }: WorkerDefinition): Promise<void> {
    if (!(await stat(rest.cwd).catch(() => undefined))?.isDirectory()) {
      throw new BridgeError("INVALID_INPUT", `${rest.cwd} is not a folder. Create it or choose another.`);
    }
    await writeStored(this.#file(workerName(name)), definition.parse(rest));
  }

  /** Also removes one whose definition cannot be read. */
  async remove(typed: string): Promise<void> {
    const name = workerName(typed);
    if (!(await this.names()).includes(name)) throw await this.#unknown(typed);
    await rm(this.#file(name));
  }

  /** Deletes its conversations and log. Call it once the worker has stopped. */
  async removeData(typed: string): Promise<void> {
    await rm(this.#data(typed), { recursive: true, force: true });
  }

  conversationFile({ name, conversation }: WorkerDefinition, outsider?: string): string {
    return join(this.#data(name), `${conversation}${outsider ? `-${derivedId(outsider)}` : ""}.json`);
  }

  logFile(name: string): string {
    return join(this.#data(name), "log");
  }

  #file(name: string): string {
    return join(this.folder, `${name}.json`);
  }

  #data(typed: string): string {
    return join(this.folder, "data", workerName(typed));
  }

  async #unknown(typed: string): Promise<BridgeError> {
    const known = (await this.names()).join(", ") || "none";
    return new BridgeError("UNKNOWN_WORKER", `no worker ${quote(typed)}. The workers are: ${known}.`);
  }
}

/** A worker that cannot edit gets only the tasks for its name or role, whatever it was started for. */
export function dutyOf({ duty = "work", permissions }: WorkerDefinition): Duty {
  return duty === "work" && (permissions === "none" || permissions === "read") ? "read" : duty;
}

export function workerName(typed: string): string {
  const name = agentName(typed);
  if (fileName.test(name)) return name;
  throw new BridgeError(
    "INVALID_INPUT",
    `${quote(typed)} cannot name a worker. Use up to 48 letters, digits, - . or _.`,
  );
}
