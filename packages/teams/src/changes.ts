import type { MemberLaunch } from "./members.ts";
import type { TeamWork } from "./team-file.ts";

interface Granted {
  readonly work?: TeamWork;
  readonly members: readonly MemberLaunch[];
}

/** A line for each command or permission that differs. An agent may have edited the team file, so each is shown whole. */
export function changesBetween(before: Granted, after: Granted): string[] {
  const [old, now] = [grantsOf(before), grantsOf(after)];
  return [...new Set([...old.keys(), ...now.keys()])]
    .filter((key) => old.get(key) !== now.get(key))
    .map((key) => `${key}: ${old.get(key) ?? "none"} → ${now.get(key) ?? "none"}`);
}

function grantsOf({ work = {}, members }: Granted): Map<string, string> {
  const { setup, check, review, remote } = work;
  const owners = [
    ["work", { setup, check, review, remote }] as const,
    ...members.map(({ name, host, worktree, membership: { permissions, args, env } }) => {
      return [name, { cli: host, worktree, permissions, args, env }] as const;
    }),
  ];
  return new Map(
    owners.flatMap(([owner, grants]) =>
      Object.entries(grants)
        .filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value))
        .map(([key, value]) => [`${owner}.${key}`, JSON.stringify(value)] as const),
    ),
  );
}
