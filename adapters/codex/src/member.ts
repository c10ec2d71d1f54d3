import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Agent, bridgeHome, Membership, messageOf } from "@bridge-harness/kit";
import { isWindows } from "@bridge-harness/system";
import { Daemon } from "./daemon.ts";
import { isOurParent, ThreadFinder } from "./find-thread.ts";
import { codexHome, host, hostPid, namespace } from "./names.ts";
import { shell } from "./shell.ts";
import { Thread } from "./thread.ts";
import { takeTicket } from "./tickets.ts";
import { transcriptOf } from "./transcript.ts";
import { Wakes } from "./wake.ts";
import { hostCommand, wayOfRunning } from "./way-of-running.ts";

const noDaemon = isWindows
  ? "on Windows the bridge cannot reach Codex's daemon, so it must call read"
  : "this Codex runs without its daemon, as with --no-daemon, -p or -c, so it must call read";
const privateServer =
  "this Codex runs in an editor or app, whose private server takes turns from nobody else, so it must call read";

/** The agent of the one thread that this server process serves. */
export class Member {
  readonly finder: ThreadFinder = new ThreadFinder();
  readonly #env: NodeJS.ProcessEnv;
  readonly #membership: Membership;
  readonly #started: Promise<void>;
  #wakes: Wakes | undefined;
  #obstacle: string | undefined;
  /** Set while the agent has joined under a made-up key, because its thread is not known yet. */
  #isProvisional = false;
  #isOneOff = false;
  #identified: Promise<void> | undefined;
  #closed = false;

  constructor(env: NodeJS.ProcessEnv) {
    this.#env = env;
    this.#membership = new Membership({
      shell: { hostPid, shared: true, variables: shell },
      denyRules: async (cwd) => (await import("./deny-rules.ts")).denyRules({ cwd, env }),
      env,
      host,
      sendTool: `send in ${namespace}`,
    });
    this.#started = this.#start().catch((error: unknown) => this.#doWithoutWakes(messageOf(error), randomUUID()));
  }

  /** A subagent's thread has a server of its own, and joins, as an agent of its own, only if it uses a tool. */
  get agent(): Agent {
    return this.#membership.agent ?? this.#join(randomUUID());
  }

  async beforeCall(meta: Record<string, unknown>): Promise<void> {
    this.finder.called(meta);
    await this.#started;
    // A message's hop count depends on whether a person prompted this turn.
    await this.#wakes?.look();
    const { threadId } = meta;
    if (this.#isOneOff && typeof threadId === "string") this.#joinForOneRun(threadId);
    if (this.#isProvisional && typeof threadId === "string")
      this.#identified ??= this.#identify(threadId).then(() => this.#record(threadId));
    await this.#identified;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#membership.leave();
  }

  async #start(): Promise<void> {
    const daemon = await Daemon.connect(codexHome(this.#env)).catch(() => undefined);
    if (!daemon || !(await isOurParent(daemon))) {
      daemon?.close();
      const command = await hostCommand();
      const way = wayOfRunning(command);
      this.#isOneOff = way === "one-off";
      if (this.#isOneOff) return;
      const key = randomUUID();
      if (way === "server") return this.#doWithoutWakes(privateServer, key);
      return this.#doWithoutWakes(noDaemon, key, this.#ticket(key, command));
    }
    const thread = new Thread(daemon, await this.finder.find(daemon));
    const { parentThreadId, ephemeral, environments } = (await thread.read()).thread;
    if (parentThreadId || ephemeral || this.#closed) return daemon.close();
    this.#remember(thread.id);
    const roots = (environments ?? []).flatMap(({ runtimeWorkspaceRoots = [] }) => runtimeWorkspaceRoots).join("\n");
    const agent = this.#join(thread.id, this.#ticket(thread.id, roots));
    this.#record(thread.id);
    this.#wakes = await Wakes.attach(agent, thread);
  }

  /** With no daemon to ask, the first tool call names the thread. One that had an agent before was resumed. */
  async #identify(threadId: string): Promise<void> {
    if (this.#remember(threadId)) return this.#membership.continueIn(threadId);
    const env = { ...this.#env, ...this.#ticket(threadId) };
    this.#showObstacle(await this.#membership.resume(threadId, { env }));
  }

  #record(threadId: string): void {
    this.#membership.recorder?.follow(transcriptOf(this.#env, threadId));
  }

  /** A resumed thread that has an agent is that agent. Any other leaves nothing behind, and takes no spawn's ticket. */
  #joinForOneRun(threadId: string): void {
    if (this.#membership.agent) return;
    if (existsSync(this.#marker(threadId))) this.#join(threadId, this.#ticket(threadId));
    else this.#membership.join({ conversation: threadId, temporary: true });
  }

  #doWithoutWakes(obstacle: string, key: string, ticket?: NodeJS.ProcessEnv): void {
    this.#obstacle = obstacle;
    if (this.#closed) return;
    if (this.#membership.agent) {
      this.#showObstacle(this.#membership.agent);
    } else {
      this.#isProvisional = true;
      this.#join(key, ticket);
    }
  }

  /** Who a spawned thread is. Its terminal's environment never reaches us. */
  #ticket(conversation: string, launch?: string): NodeJS.ProcessEnv {
    return takeTicket(this.#env, process.cwd(), conversation, launch);
  }

  #join(conversation: string, ticket?: NodeJS.ProcessEnv): Agent {
    const agent = this.#membership.join({ env: { ...this.#env, ...ticket }, conversation });
    this.#showObstacle(agent);
    return agent;
  }

  #showObstacle(agent: Agent): void {
    if (this.#obstacle) agent.wakeWith({ ring() {} }).obstacle(this.#obstacle);
  }

  /** Notes that a thread has an agent. True if it had none before. */
  #remember(threadId: string): boolean {
    const marker = this.#marker(threadId);
    if (existsSync(marker)) return false;
    mkdirSync(dirname(marker), { recursive: true, mode: 0o700 });
    writeFileSync(marker, "");
    return true;
  }

  #marker(threadId: string): string {
    return join(bridgeHome(this.#env), "codex-threads", encodeURIComponent(threadId));
  }
}
