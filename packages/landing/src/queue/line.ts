import type { Agent } from "@bridge-harness/core";
import type { Steward } from "@bridge-harness/tasks/internal/steward";
import type { Checker } from "../checks/checker.ts";
import type { LandingBranch } from "../history/branch.ts";
import type { Ref, Repository } from "../history/repository.ts";
import type { Needs } from "./needs.ts";

/** All that the steps of a queue work with, for one set of the person's settings. */
export interface Line {
  readonly repository: Repository;
  readonly branch: LandingBranch;
  readonly checker: Checker;
  readonly steward: Steward;
  readonly person: Agent;
  readonly needs: Needs;
}

/** Work that cannot go on until the landing branch is no longer as it was here. */
export interface Parked {
  readonly at: Ref;
}
