import { existsSync, rmSync } from "node:fs";
import { Backoff, messageOf, within } from "@bridge-harness/system";
import type { Contact } from "@bridge-harness/system/background";
import * as z from "zod/mini";
import { environmentOf, missingKeys, type Variables } from "../environment.ts";
import { finishedMark, logOf } from "../files.ts";
import { capLog, log } from "../log.ts";
import type { KeptStatus } from "../protocol.ts";
import { isOlder } from "../release.ts";
import type { Row } from "../table.ts";
import { launch } from "./launch.ts";

/** A process that has run for this long has recovered. */
const steadyMs = 30_000;
/** One crash is nobody's business. */
const failuresToTell = 3;
const idle = z.object({ busy: z.literal(false) });

/** One row of the table, and its process. */
export class Charge {
  row: Row;
  /** Its whole environment, keys included. It is in memory alone. */
  supply: Variables | undefined;
  /** True once its process has finished, with nothing asked of it since it started. */
  isFinished = false;
  /** Its process is to be replaced, busy or not. */
  isOutdated = false;
  /** An earlier keeper started its process, which has yet to hand over its environment. */
  awaitsSupply = false;
  /** When its trouble began. */
  since: number = Date.now();
  readonly #onEnd: () => void;
  readonly #backoff = new Backoff(500, 60_000);
  #contact: Contact | undefined;
  #ended: Promise<void> | undefined;
  #startedAt = 0;
  #retryAt = 0;
  #failure: string | undefined;
  #isAskedAgain = false;
  #isStopping = false;

  constructor(row: Row, onEnd: () => void) {
    this.row = row;
    this.#onEnd = onEnd;
  }

  get status(): KeptStatus {
    const { name, title, remedy } = this.row;
    const { pid, version } = this.#contact?.process ?? {};
    const missing = this.#environment ? [] : missingKeys(this.row, process.env);
    const known = { name, title, pid, version, missingKeys: missing };
    if (!pid && missing.length > 0) return { ...known, state: "waiting", ...lackOf(missing, remedy) };
    const state = pid ? "running" : "failing";
    if (pid && !this.needsThePerson) return { ...known, state };
    return {
      ...known,
      state,
      problem: this.#failure,
      remedy: `Read \`bridge-harness keeper logs ${name}\`. ${remedy ?? "The keeper goes on trying."}`,
    };
  }

  get needsThePerson(): boolean {
    return (!this.#contact && !this.#environment) || this.#backoff.failures >= failuresToTell;
  }

  /** After a reboot nobody has brought one, and the keeper's own may do. */
  get #environment(): Variables | undefined {
    if (this.supply || missingKeys(this.row, process.env).length > 0) return this.supply;
    return environmentOf(this.row, process.env);
  }

  /** Somebody has just asked for it to run. */
  askAgain(): void {
    this.#isAskedAgain = true;
    this.isFinished = false;
    this.#retryAt = 0;
  }

  /** Takes over a running process, such as one that an earlier keeper started. */
  watch(contact: Contact, ending: Promise<string> = Promise.resolve("ended")): void {
    this.#contact = contact;
    this.#startedAt = performance.now();
    this.#ended = Promise.allSettled([contact.ask({ op: "watch" }), contact.closed]).then(async () => {
      this.#judge((await within(1000, ending)) ?? "ended");
      this.#onEnd();
    });
  }

  /** Starts it if it is due, and replaces an older version that is idle. Resolves with how soon to be called again. */
  async tend(): Promise<number> {
    const { name, release } = this.row;
    capLog(logOf(process.env, name));
    const env = this.#environment;
    if (this.#contact && performance.now() - this.#startedAt > steadyMs) this.#backoff.reset();
    const isBehind = this.#contact && isOlder(this.#contact.process.version, release);
    if (env && !this.awaitsSupply && (this.isOutdated || (isBehind && (await this.#isIdle())))) await this.stop();
    if (this.#contact || this.isFinished || !env) return Infinity;
    if (performance.now() >= this.#retryAt) await this.#start(env);
    return this.#contact ? Infinity : this.#retryAt - performance.now();
  }

  async stop(): Promise<void> {
    this.#isStopping = true;
    await this.#contact?.stop();
    await this.#ended;
    this.#isStopping = false;
  }

  async #isIdle(): Promise<boolean> {
    const answer = this.#contact?.ask({ op: "busy" }).catch(messageOf);
    return idle.safeParse(await within(2000, Promise.resolve(answer))).success;
  }

  async #start(env: Variables): Promise<void> {
    this.#isAskedAgain = this.isOutdated = false;
    rmSync(finishedMark(process.env, this.row.name), { force: true });
    try {
      const { contact, ending } = await launch(this.row, env);
      log(`started ${this.row.name} (pid ${contact.process.pid})`);
      this.watch(contact, ending);
    } catch (error) {
      this.#fail(messageOf(error));
    }
  }

  #judge(ending: string): void {
    const mark = finishedMark(process.env, this.row.name);
    this.#contact = undefined;
    this.awaitsSupply = false;
    if (existsSync(mark)) {
      rmSync(mark);
      this.#backoff.reset();
      this.isFinished = !this.#isAskedAgain;
      log(`${this.row.name} has finished`);
    } else if (this.#isStopping) log(`stopped ${this.row.name}`);
    else this.#fail(`it ${ending}`);
  }

  #fail(cause: string): void {
    if (this.#backoff.failures === 0) this.since = Date.now();
    this.#failure = cause;
    this.#retryAt = performance.now() + this.#backoff.next();
    log(`${this.row.name}: ${cause}`);
  }
}

function lackOf(keys: readonly string[], more = ""): Pick<KeptStatus, "problem" | "remedy"> {
  const names = keys.join(" and ");
  return {
    problem: `it needs ${names}, which the keeper never writes down`,
    remedy: `In a shell that has ${names}, run \`bridge-harness keeper start\`. ${more}`.trim(),
  };
}
