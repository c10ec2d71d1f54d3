import type { Permissions } from "@bridge-harness/headless";
import { briefing } from "./briefing.ts";
import { isReviewer, type Team, type TeamMember } from "./team-file.ts";

/** What only the person's team file can give an agent. */
export interface Membership {
  readonly team: string;
  /** `work` takes any task. The others take only those for their name or role. */
  readonly duty: "lead" | "work" | "read";
  readonly briefing: string;
  readonly permissions?: Permissions;
  readonly acp?: string;
  readonly ask?: boolean;
  readonly args?: readonly string[];
  /** `NAME`, whose value is taken from the environment at each start, or `NAME=VALUE`. */
  readonly env?: readonly string[];
  /** The landing branch, and the team's commands. */
  readonly into?: string;
  readonly setup?: string;
  readonly check?: string;
  /** Folders outside its own that it has to read. */
  readonly readable?: readonly string[];
}

/** All that starts one member. It is recorded at `team up`, so that nothing later depends on the team file. */
export interface MemberLaunch {
  readonly name: string;
  readonly host: string;
  readonly role?: string;
  readonly model?: string;
  readonly worktree?: boolean;
  readonly worker?: boolean;
  readonly hopLimit?: number;
  readonly membership: Membership;
}

/** `landing` is absent if no member has a worktree. */
export function launchOfMember(
  team: Team,
  member: TeamMember,
  landing?: { readonly into: string; readonly reviewsFolder: string },
): MemberLaunch {
  const { name, cli, role, model, worktree, worker, permissions, args, env } = member;
  const membership: Membership = {
    team: team.name,
    duty: dutyOf(team, member),
    briefing: briefing(team, member, { into: landing?.into, reviews: isReviewer(team, member) }),
    permissions,
    acp: member.acp,
    ask: member.ask,
    args,
    env,
    into: landing?.into,
    setup: team.work?.setup,
    check: team.work?.check,
    readable: landing && isReviewer(team, member) ? [landing.reviewsFolder] : undefined,
  };
  return { name, host: cli, role, model, worktree, worker, hopLimit: team.hopLimit, membership };
}

/** Where some members build in worktrees, a task for anyone is theirs: another's work would not land. */
function dutyOf(team: Team, member: TeamMember): Membership["duty"] {
  if (member.lead) return "lead";
  if (member.worktree) return isReviewer(team, member) || isReadOnly(member) ? "read" : "work";
  return team.agents.some(({ worktree }) => worktree) ? "read" : "work";
}

function isReadOnly({ worker, permissions = worker ? "read" : undefined }: TeamMember): boolean {
  return permissions === "none" || permissions === "read";
}
