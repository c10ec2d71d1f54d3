import type { Shares } from "@bridge-harness/share";

/** The members of this home's shares. Nothing is loaded, and no file is made, until one of them is decided on. */
export class Colleagues {
  readonly #env: NodeJS.ProcessEnv;
  #shares: Shares | undefined;

  constructor(env: NodeJS.ProcessEnv) {
    this.#env = env;
  }

  /** Does what `bridge-harness share allow` or `refuse` does, for the member whom a `held-mail` need names. */
  async decide(member: string, standing: "allowed" | "refused"): Promise<void> {
    const share = await import("@bridge-harness/share");
    this.#shares ??= new share.Shares(this.#env, process.cwd());
    await this.#shares.decideById(member, standing);
  }
}
