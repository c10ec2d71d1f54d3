import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  type Agent,
  bridgeHome,
  continueConversation,
  createAgent,
  messageOf,
  spawnVariables,
} from "@bridge-harness/kit";
import { Daemon } from "./daemon.ts";
import { isOurParent, ThreadFinder } from "./find-thread.ts";
import { codexHome, host, namespace } from "./names.ts";
import { Thread } from "./thread.ts";
import { Wakes } from "./wake.ts";

const noDaemon = "this Codex runs without its daemon, as with --no-daemon, -p, -c or exec, so it must call read";

/** The agent of the one thread that this server process serves. */
export class Member {
  readonly finder: ThreadFinder = new ThreadFinder();
  readonly #env: NodeJS.ProcessEnv;
  readonly #started: Promise<void>;
  #agent: Agent | undefined;
  #wakes: Wakes | undefined;
  #obstacle: string | undefined;
  /** The key of an agent that joined before its thread was known. */
  #provisional: string | undefined;
  #closed = false;

  constructor(env: NodeJS.ProcessEnv) {
    this.#env = env;
    this.#started = this.#start().catch((error: unknown) => this.#doWithoutWakes(messageOf(error), randomUUID()));
  }

  /** A subagent's thread has a server of its own, and joins, as an agent of its own, only if it uses a tool. */
  get agent(): Agent {
    this.#agent ??= this.#join(randomUUID());
    return this.#agent;
  }

  async beforeCall(meta: Record<string, unknown>): Promise<void> {
    this.finder.called(meta);
    await this.#started;
    // A message's hop count depends on whether a person prompted this turn.
    await this.#wakes?.look();
    const { threadId } = meta;
    const provisional = this.#provisional;
    if (!provisional || typeof threadId !== "string") return;
    this.#provisional = undefined;
    if (this.#remember(threadId)) return continueConversation(this.#env, host, provisional, threadId);
    const replaced = this.#agent;
    this.#agent = this.#join(threadId, this.#ticket(threadId));
    await replaced?.close();
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#agent?.close();
  }

  async #start(): Promise<void> {
    const daemon = await Daemon.connect(codexHome(this.#env)).catch(() => undefined);
    if (!daemon || !(await isOurParent(daemon))) {
      daemon?.close();
      const key = randomUUID();
      return this.#doWithoutWakes(noDaemon, key, this.#ticket(key));
    }
    const thread = new Thread(daemon, await this.finder.find(daemon));
    const { parentThreadId, ephemeral } = (await thread.read()).thread;
    if (parentThreadId || ephemeral || this.#closed) return daemon.close();
    this.#remember(thread.id);
    this.#agent = this.#join(thread.id, this.#ticket(thread.id));
    this.#wakes = await Wakes.attach(this.#agent, thread);
  }

  #doWithoutWakes(obstacle: string, key: string, ticket?: NodeJS.ProcessEnv): void {
    this.#obstacle = obstacle;
    if (this.#closed) return;
    if (this.#agent) {
      showObstacle(this.#agent, obstacle);
    } else {
      this.#provisional = key;
      this.#agent = this.#join(key, ticket);
    }
  }

  /** Who a spawned thread is. Its terminal's environment never reaches us. */
  #ticket(conversation: string): NodeJS.ProcessEnv {
    return spawnVariables(this.#env, host, process.cwd(), conversation);
  }

  #join(conversation: string, ticket?: NodeJS.ProcessEnv): Agent {
    const agent = createAgent({
      env: { ...this.#env, ...ticket },
      host,
      conversation,
      sendTool: `send in ${namespace}`,
    });
    if (this.#obstacle) showObstacle(agent, this.#obstacle);
    return agent;
  }

  /** Notes that a thread has an agent. True if it had none before. */
  #remember(threadId: string): boolean {
    const folder = join(bridgeHome(this.#env), "codex-threads");
    const marker = join(folder, encodeURIComponent(threadId));
    if (existsSync(marker)) return false;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(marker, "");
    return true;
  }
}

function showObstacle(agent: Agent, obstacle: string): void {
  agent.wakeWith({ ring() {} }).obstacle(obstacle);
}
