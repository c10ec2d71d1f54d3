import { derivedId } from "@bridge-harness/core/internal";

/** Whom a budget covers. A member's goes by its name, so it also covers the agent that is started in its place. */
export type Scope =
  | { readonly kind: "team"; readonly project: string; readonly team: string }
  | { readonly kind: "member"; readonly project: string; readonly team: string; readonly name: string }
  | { readonly kind: "agent"; readonly agent: string; readonly team?: string };

export function idOf(scope: Scope): string {
  if (scope.kind === "agent") return derivedId("budget", scope.agent);
  return derivedId("budget", scope.project, scope.team, scope.kind === "member" ? scope.name : "");
}
