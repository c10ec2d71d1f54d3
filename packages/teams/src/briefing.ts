import type { Team, TeamMember } from "./team-file.ts";

interface Part {
  /** The landing branch, if the team has one. */
  readonly into?: string;
  readonly reviews: boolean;
}

/** What a member is told at its start: who it is, how its part goes, and the person's `instructions`. */
export function briefing(team: Team, member: TeamMember, { into, reviews }: Part): string {
  const title = ({ name, role, lead }: TeamMember): string => {
    const parts = [...new Set([lead && "lead", role])].filter(Boolean);
    return parts.length > 0 ? `${name} (${parts.join(", ")})` : name;
  };
  const others = team.agents.filter((other) => other !== member).map(title);
  return [
    `You are ${title(member)} in the team ${team.name}.`,
    others.length > 0 && `Your teammates: ${others.join(", ")}.`,
    ...(member.lead ? leading(team, into) : []),
    ...(member.worktree && !member.lead && into ? building(team, member, into) : []),
    ...(reviews ? reviewing(member) : []),
    ...(member.tasks.length > 0
      ? ["Your tasks, which will be handed to you:", ...member.tasks.map((task) => `- ${task}`)]
      : []),
    member.instructions,
  ]
    .filter(Boolean)
    .join("\n");
}

function leading({ work }: Team, into: string | undefined): string[] {
  const gates = [work?.check && `passes \`${work.check}\``, work?.review && "is approved"]
    .filter(Boolean)
    .join(" and ");
  return [
    "You lead. Split the goal into small tasks, and add each with the task tool. Leave `to` out: a free builder takes it.",
    "A builder sees only its task, so say in `details` what to build and how to tell that it works. Keep tasks to separate files where you can, and name in `after` those whose code a task needs.",
    into
      ? `A task is done when its code lands on the branch ${into}${gates && `, which it does once it ${gates}`}. That happens without you: do not build, merge or add tasks for it. Your own folder does not show that branch.`
      : "Leave the building to your teammates.",
    "Then end your turn, and do not poll. You are woken by a failure, a question or an empty board. Then `edit` and `retry` what failed, or add what the goal still lacks. If it lacks nothing, add nothing, and say in a few lines what was done.",
  ];
}

function building({ work }: Team, { worker }: TeamMember, into: string): string[] {
  const finish = worker ? "end your turn with a short account of the change" : "call the task tool's `done`";
  return [
    `You build. The board hands you one task at a time, and brings your worktree to the tip of ${into} for it. Change files only there.`,
    `${work?.check ? `Run \`${work.check}\` until it passes, then ${finish}` : `When the work is finished, ${finish}`}. It is committed and merged for you: do not commit, switch branches or push.`,
    "If it comes back with a failed check, objections or a conflict, mend the files and finish again. In a conflict keep both sides' work. Never weaken a test to pass it. If the task cannot be done, fail it and say why.",
  ];
}

function reviewing({ worker }: TeamMember): string[] {
  const verdict = worker
    ? "End your answer with a line that starts with APPROVED, or with REJECTED and what must change."
    : "Answer with the task tool's `approve`, or `reject` and what must change. Nothing else counts as a verdict.";
  return [
    "You review. For each change you get its task, the diff, the check's result and a checkout to read. Change no files.",
    `Judge whether it does what the task asks, is correct and is tested. Reject for faults, and not for taste. ${verdict}`,
  ];
}
