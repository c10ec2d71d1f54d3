import { fileURLToPath } from "node:url";
import { type Child, type Sandbox, until } from "@bridge-harness/testing";
import type { Network } from "../network/proxy.ts";

/** An actor, through all the processes that it lives in. */
export class Member {
  readonly id: string;
  /** Absent for a client of the embedded broker's local socket. */
  readonly network?: Network;
  readonly lives: Child[] = [];
  /** How many of its sends have been accepted. */
  accepted = 0;
  readonly #spawn: (life: number) => Child;
  readonly #record;
  #started = false;

  constructor(sandbox: Sandbox, record, script, { network, env }) {
    const actor = fileURLToPath(new URL(script.program, import.meta.url));
    this.id = script.id;
    this.network = network;
    this.#record = record;
    this.#spawn = (life) => sandbox.spawn(["node", actor, JSON.stringify({ ...script, life })], { env });
  }

  get child(): Child {
    return this.lives.at(-1);
  }

  /** Starts its next life, and resolves once that has the id. */
  async revive(): Promise<void> {
    const life = this.lives.length;
    const child = this.#spawn(life);
    this.lives.push(child);
    child.process.stdout.on("data", (text) => {
      this.accepted += text.split(".").length - 1;
    });
    void child.exited.then(({ code, signal, stderr }) => {
      if (code !== 0 && signal !== "SIGKILL") this.#record("failed", { agent: this.id, life, detail: stderr });
    });
    if (this.#started) this.order("start");
    await child.printed("ready");
  }

  /** A life ends by itself if the one before it, on thawing, wins the id back. */
  async ensureAlive(): Promise<void> {
    if (this.child.process.exitCode !== null) await this.revive();
  }

  /** Resolves once it has. */
  async obeys(order: "sleep" | "jump"): Promise<void> {
    const { child } = this;
    const times = () => child.stdout.split(`did ${order}`).length;
    const before = times();
    this.order(order);
    await until(`${this.id} to ${order}`, () => times() > before || child.process.exitCode !== null);
  }

  order(order: "start" | "burst" | "crash" | "freeze" | "finish" | "sleep" | "jump"): void {
    this.#started ||= order === "start";
    if (this.child.process.stdin.writable) this.child.process.stdin.write(`${order}\n`);
  }
}
