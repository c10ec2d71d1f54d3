import { type Agent, BridgeError, type DialogAnswer, type Dialogs, refusalOf } from "@bridge-harness/core/internal";
import type { Environment, TurnTool } from "@bridge-harness/headless";
import { runCommand } from "@bridge-harness/landing";
import * as z from "zod/mini";

const Input = z.object({ command: z.string().check(z.minLength(1)) });

/** The dialogs of one turn of a worker that asks. It has no terminal, so they are answered only from outside. */
export class Asking {
  readonly #agent: Agent;
  #open = 0;
  #since = 0;
  #waitedMs = 0;

  constructor(agent: Agent) {
    this.#agent = agent;
  }

  /** How long the turn has waited for the person, which does not count towards its timeout. */
  get waitedMs(): number {
    return this.#waitedMs + (this.#open > 0 ? performance.now() - this.#since : 0);
  }

  /** Undefined once `signal` has aborted. */
  async ask(...question: Parameters<Dialogs["ask"]>): Promise<DialogAnswer | undefined> {
    if (this.#open++ === 0) this.#since = performance.now();
    const answer = await this.#agent.dialogs.ask(...question);
    if (--this.#open === 0) this.#waitedMs += performance.now() - this.#since;
    return answer;
  }

  /** Below `full`, a host's own shell is off. This one runs each command that the person allows. */
  commandTool(cwd: string, env: Environment): TurnTool {
    return {
      name: "run_command",
      description:
        "Run a shell command once your person has allowed it, which can take hours. Prefer your other tools.",
      inputSchema: { type: "object", properties: { command: { type: "string" } }, required: ["command"] },
      lent: true,
      call: async (input, signal) => {
        const command = Input.safeParse(input).data?.command;
        if (!command) throw new BridgeError("INVALID_INPUT", "give the command.");
        const answer = await this.ask({ kind: "command", command, folder: cwd }, signal);
        if (answer?.decision !== "allow") return refusalOf(answer ?? { decision: "deny" });
        const { passed, ending, output } = await runCommand({ command, cwd, env, signal });
        return `The command ${passed ? "succeeded" : ending}.\n${output}`;
      },
    };
  }
}
