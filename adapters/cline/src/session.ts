import { setTimeout as sleep } from "node:timers/promises";
import { isatty } from "node:tty";
import { BroadcastChannel } from "node:worker_threads";
import { type Agent, Membership, promptly, Succession } from "@bridge-harness/kit";
import { type Fact, isCounted } from "@bridge-harness/kit/transcript";
import { withoutIdentity } from "@bridge-harness/system";
import { hasHistory, host, idleLimitMs, type SetupContext, toolPrefix } from "./host.ts";
import { Hub } from "./hub.ts";
import { type Door, Waking } from "./wake.ts";

const lookMs = 2000;
/** Time for an earlier copy of the plugin to free the agent's id. */
const handOverMs = 1000;
/** Past this, only requests are kept for later. */
const mostUnrecorded = 100;
const weekMs = 7 * 24 * 3600 * 1000;

/** One session's agent. It is online, and can be woken, while the session is on a person's screen. */
export class Session {
  readonly waking: Waking;
  readonly #id: string;
  readonly #env: NodeJS.ProcessEnv;
  readonly #hub: Hub | undefined;
  readonly #membership: Membership;
  readonly #isNew: boolean;
  /** The hub starts a new copy of the plugin on each change of mode, and does not end the old one. */
  readonly #copies = new BroadcastChannel("bridge-harness");
  /** A first prompt may be answered before its agent has joined, and the hub goes on with a turn after it has left. */
  readonly #unrecorded: Fact[] = [];
  #viewer: string | undefined;
  #looked: Promise<void> | undefined;
  #closed = false;

  constructor(id: string, { cwd, emitEvent }: SetupContext, node: string) {
    const hub = Hub.around(process.env, id);
    // The hub has the variables of whichever terminal started it.
    const env = hub ? withoutIdentity(process.env) : process.env;
    this.#id = id;
    this.#env = env;
    this.#hub = hub;
    this.#isNew = !hasHistory(env, id);
    this.#membership = new Membership({
      env,
      host,
      cwd,
      node,
      sendTool: `${toolPrefix}send`,
      shell: { shared: true },
      denyRules: async (cwd) => (await import("./deny-rules.ts")).denyRules({ cwd, env }),
    });
    const door: Door = {
      interrupt: hub && (() => hub.abort()),
      async queue(prompt) {
        if (hub && !(await hub.viewer())) throw new Error("its session is no longer on a screen");
        emitEvent("queue_message", { prompt });
      },
    };
    this.waking = new Waking(!this.#isNew, door, idleLimitMs(env));
    this.#copies.onmessage = (event) => {
      const claimed = event instanceof MessageEvent ? event.data : undefined;
      if (claimed === id || claimed === this.#viewer) void this.close();
    };
    // Only the newest copy gets the session's hooks, so a copy claims its session now and never again.
    if (hub) this.#copies.postMessage(id);
    void this.#watch();
  }

  /** For a tool call. A session that nobody is looking at, such as a one-off run's, joins only now. */
  async agent(): Promise<Agent> {
    await this.#looked;
    return this.#membership.join({ conversation: this.#id, temporary: this.#isNew && !this.#env.BRIDGE_AGENT_ID });
  }

  get joined(): Agent | undefined {
    return this.#membership.agent;
  }

  record(facts: readonly Fact[]): void {
    if (facts.length === 0) return;
    this.#unrecorded.push(...(this.#unrecorded.length < mostUnrecorded ? facts : facts.filter(isCounted)));
    this.#membership.recorder?.record(this.#unrecorded.splice(0));
  }

  /** An agent that joined only to use a tool leaves with its turn. */
  async turnEnded(): Promise<void> {
    if (!this.#viewer) await this.#membership.leave();
  }

  async close(): Promise<void> {
    if (!this.#closed) this.#copies.close();
    this.#closed = true;
    this.waking.attach(undefined);
    await promptly(this.#membership.leave());
  }

  async #watch(): Promise<void> {
    do {
      // A hub that is slow to answer says nothing about the screen.
      this.#looked = this.#look().catch(() => undefined);
      await this.#looked;
      await sleep(lookMs, undefined, { ref: false });
    } while (this.#hub && !this.#closed);
  }

  async #look(): Promise<void> {
    // Only Cline's terminal interface sets that variable.
    const here = process.env.OPENTUI_GRAPHICS && isatty(1) ? `${process.ppid}-${process.pid}` : undefined;
    const viewer = this.#hub ? await this.#hub.viewer() : here;
    if (viewer === this.#viewer || this.#closed) return;
    this.#viewer = viewer;
    this.waking.attach(undefined);
    await this.#membership.leave();
    if (!viewer) return;
    if (this.#hub) {
      this.#copies.postMessage(viewer);
      await sleep(handOverMs);
    }
    if (this.#closed) return;
    const succession = new Succession({ env: this.#env, host, key: viewer, lastsMs: weekMs });
    const isCleared = this.#isNew && succession.follow(this.#id);
    succession.leaveNote(this.#id);
    this.waking.attach(this.#membership.join({ conversation: this.#id }));
    this.#membership.recorder?.record(this.#unrecorded.splice(0));
    if (isCleared) this.waking.contextLost();
  }
}
