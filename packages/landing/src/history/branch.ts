import { BridgeError, hasCode, KeyedQueue, quote } from "@bridge-harness/system";
import type { Ref, Repository } from "./repository.ts";

const networkPatienceMs = 120_000;

/**
 * The landing branch. It only moves forwards, and only from the commit that was seen: here by an update that names
 * the old value, and on a remote by a push that is not forced. With a remote, the remote's branch is the one that counts.
 */
export class LandingBranch {
  readonly #repository: Repository;
  readonly #name: string;
  readonly #remote: string | undefined;
  /** Where the remote's branch is fetched to, since the person's remote-tracking refs are theirs. */
  readonly #fetched: string;
  /** A remote may need a token. */
  readonly #networkEnv: NodeJS.ProcessEnv;
  readonly #oneAtATime = new KeyedQueue();

  constructor(repository: Repository, env: NodeJS.ProcessEnv) {
    const { id, into, work } = repository.settings;
    this.#repository = repository;
    this.#name = `refs/heads/${into}`;
    this.#remote = work?.remote;
    this.#fetched = `refs/bridge/remotes/${id}`;
    this.#networkEnv = { ...repository.env, ...env };
  }

  /** A branch that is not there is started at the base. */
  tip(): Promise<Ref> {
    return this.#oneAtATime.run([this.#name], () => (this.#remote ? this.#remoteTip(this.#remote) : this.#localTip()));
  }

  /** False if the branch is no longer at `from`. `also` are other refs to update with it. */
  async move(from: string, to: string, also: readonly string[] = []): Promise<boolean> {
    try {
      if (this.#remote) await this.#push(this.#remote, to);
      const own = this.#remote ? [] : [`update ${this.#name} ${to} ${from}`];
      await this.#repository.updateRefs("land", [...own, ...also]);
    } catch (error) {
      if ((await this.tip()).commit !== from) return false;
      throw error;
    }
    if (this.#remote) await this.tip();
    return true;
  }

  async #localTip(): Promise<Ref> {
    const repository = this.#repository;
    const found = (await repository.refs(this.#name)).get(this.#name);
    if (found) return found;
    const creation = [`create ${this.#name} ${repository.settings.base.commit}`];
    await repository.updateRefs("start at the base", creation).catch(async (error: unknown) => {
      // Another process may have made it meanwhile.
      if (!(await repository.refs(this.#name)).has(this.#name)) throw error;
    });
    return this.#localTip();
  }

  async #remoteTip(remote: string): Promise<Ref> {
    const repository = this.#repository;
    await this.#fetch(remote).catch(async (error: unknown) => {
      if (!hasCode(error, "GIT_FAILED")) throw error;
      const isThere = await this.#overNetwork(["ls-remote", "--", remote, this.#name]);
      const [made] = await Promise.allSettled(isThere ? [] : [this.#push(remote, repository.settings.base.commit)]);
      // The push fails too if another machine has just made the branch.
      await this.#fetch(remote).catch((again) => Promise.reject(made?.status === "rejected" ? made.reason : again));
    });
    const refs = await repository.refs(this.#name, this.#fetched);
    const [local, tip] = [refs.get(this.#name), refs.get(this.#fetched)];
    if (!tip) throw new BridgeError("GIT_FAILED", `${quote(remote)} has no branch ${repository.settings.into}.`);
    const isBehind = local?.commit !== tip.commit && (!local || (await repository.contains(tip.commit, local.commit)));
    if (isBehind && !local?.checkout) {
      await repository.updateRefs(`follow ${remote}`, [`update ${this.#name} ${tip.commit} ${local?.commit ?? ""}`]);
    }
    return { ...tip, checkout: local?.checkout };
  }

  #fetch(remote: string): Promise<string> {
    return this.#overNetwork([...fetchQuietly, remote, `+${this.#name}:${this.#fetched}`]);
  }

  #push(remote: string, commit: string): Promise<string> {
    const options = ["--quiet", "--no-follow-tags", "--recurse-submodules=no"];
    return this.#overNetwork(["push", ...options, "--", remote, `${commit}:${this.#name}`]);
  }

  #overNetwork(args: readonly string[]): Promise<string> {
    return this.#repository.git(args, { env: this.#networkEnv, timeoutMs: networkPatienceMs });
  }
}

/** Changes no ref but the one that is named after it. */
export const fetchQuietly: readonly string[] = [
  ...["fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules"],
  ...["--no-auto-gc", "--refmap=", "--"],
];
