import { type ConnectOptions, noteConversation, noteTurn, spawnedWith } from "@bridge-harness/connect/internal";
import type { Agent } from "@bridge-harness/core";
import { BridgeError } from "@bridge-harness/system";

/** What a spawned agent leaves in its home, so that it can be resumed as itself. For any other it does nothing. */
export class SpawnedNotes {
  /** For a conversation that is resumed without its spawn's variables: who it was. */
  readonly identity: Pick<ConnectOptions, "id" | "defaultName"> = {};
  readonly #env: NodeJS.ProcessEnv;
  readonly #host: string;
  readonly #id: string | undefined;
  #conversation: string | undefined;
  #isInTurn: boolean | undefined;

  constructor({ env = process.env, id, conversation }: ConnectOptions, host: string) {
    const isPinned = Boolean(id ?? env.BRIDGE_AGENT_ID);
    const earlier = conversation && !isPinned ? ifHomeAllows(() => spawnedWith(env, host, conversation)) : undefined;
    if (earlier) this.identity = { id: earlier.id, defaultName: earlier.name };
    this.#env = env;
    this.#host = host;
    this.#id = earlier?.id ?? (env.BRIDGE_SPAWN_DEPTH ? env.BRIDGE_AGENT_ID : undefined);
  }

  /** Call whenever the agent or its conversation may have changed. */
  update(agent: Agent, conversation: string | undefined): void {
    if (!this.#id || !agent.connection.connected) return;
    const { id, name, status } = agent.self;
    // A child that inherited the variables has been given another id.
    if (id !== this.#id) return;
    ifHomeAllows(() => {
      if (conversation && conversation !== this.#conversation) {
        noteConversation(this.#env, { id, name, host: this.#host, conversation });
        this.#conversation = conversation;
      }
      const isInTurn = status !== "idle";
      if (isInTurn !== this.#isInTurn) noteTurn(this.#env, id, isInTurn);
      this.#isInTurn = isInTurn;
    });
  }
}

/** With a home that cannot be used, the agent works all the same, and is not resumed. */
function ifHomeAllows<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof BridgeError || (error instanceof Error && "syscall" in error)) return undefined;
    throw error;
  }
}
