import type { Broker } from "../broker.ts";
import type { Link } from "../connection/link.ts";
import { dayMs } from "../limits.ts";
import { readBranch, watchBranch } from "./git-files.ts";
import type { Profile } from "./profiles.ts";
import { projectOf } from "./project.ts";
import { type ProjectScope, repositoryOfProject, takeProject } from "./project-names.ts";
import { type Checkout, checkoutOf, projectAsRepository } from "./repository.ts";

type Project = Pick<Profile, "project" | "choseProject">;

/** What an agent's folder says of it: its project, its repository and its branch. */
export class Workplace {
  /** Absent outside git. It is read once, so an agent stays in its repository when it adds a remote. */
  readonly checkout: Checkout | undefined;
  readonly #link: Link;
  readonly #scope: () => ProjectScope;
  #namedAt = 0;
  /** Outside git: that of the project which the agent chose. */
  #followed: string | undefined;

  /** A stand-in has no `cwd`. */
  constructor(link: Link, cwd: string, scope: () => ProjectScope = () => "worktree") {
    this.checkout = cwd ? checkoutOf(cwd) : undefined;
    this.#link = link;
    this.#scope = scope;
  }

  /** With the repository and branch that the folder has now. A stand-in's are those that its program gives it. */
  locate(profile: Profile): Profile {
    if (!profile.cwd) return profile;
    const { checkout } = this;
    const repository = checkout?.repository ?? this.#followed ?? projectAsRepository(profile.project);
    return { ...profile, repository, branch: checkout && readBranch(checkout.gitFolder) };
  }

  /** An agent outside git that chooses a repository's project is in that repository. Call before `locate`. */
  async follow(broker: Broker, { cwd, project, choseProject }: Profile): Promise<void> {
    this.#followed = cwd && !this.checkout && choseProject ? await repositoryOfProject(broker, project) : undefined;
  }

  /** An agent that comes back to the same folder keeps a project that it chose. Otherwise its folder decides. */
  async projectFor(broker: Broker, own: Profile, stored: Profile | undefined): Promise<Project> {
    const chosen = stored?.cwd === own.cwd && isChosen(stored) ? stored : own.choseProject && own;
    if (chosen) return { project: chosen.project, choseProject: true };
    return { project: (await this.#takeName(broker)) ?? own.project, choseProject: undefined };
  }

  /** Keeps the project's name from expiring under an agent that runs for months. */
  async renew(broker: Broker, { choseProject }: Profile): Promise<void> {
    if (!choseProject && Date.now() - this.#namedAt > dayMs) await this.#takeName(broker);
  }

  /** Calls `listener` when the branch has changed, until `closed`. */
  onBranch(listener: () => void, closed: AbortSignal): void {
    if (!this.checkout) return;
    const { gitFolder } = this.checkout;
    let seen = readBranch(gitFolder);
    const stop = watchBranch(gitFolder, () => {
      const branch = readBranch(gitFolder);
      if (branch !== seen) listener();
      seen = branch;
    });
    closed.addEventListener("abort", stop);
  }

  async #takeName(broker: Broker): Promise<string | undefined> {
    const name = this.checkout && (await takeProject(broker, this.#link, this.checkout, this.#scope()));
    this.#namedAt = Date.now();
    return name;
  }
}

/** A stored profile with no repository does not say, and so has chosen any project that is not named after its folder. */
function isChosen({ project, choseProject, repository, cwd }: Profile): boolean {
  return repository ? choseProject === true : project !== projectOf(cwd);
}
