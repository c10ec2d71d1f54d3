import { useLayoutEffect } from "preact/hooks";
import { kept } from "./kept.ts";
import { agents, boards, isPerson, overview } from "./live.ts";
import { amend, route } from "./view.ts";

const lastShown = kept("repository", "");

/**
 * The repository whose board is shown, and those to choose from. One that the address does not name is written into
 * it, so that no agent or task that comes later can put another board under the person's hands. `preferred` come first, and
 * none is chosen while they are unread.
 */
export function useRepository(preferred: readonly string[] | "unread" = []): {
  repository: string | undefined;
  repositories: string[];
} {
  const working = agents.value.filter((agent) => !isPerson(agent) && !agent.origin);
  const others = [...(boards.value ?? []), ...working].flatMap((each) => each.repository ?? []);
  const known = preferred === "unread" ? others : [...preferred, ...others];
  const usual = known.find((each) => each === lastShown.peek()) ?? known[0] ?? overview.value?.repository;
  const named = route.value.repository;
  const repository = named ?? (boards.value && overview.value && preferred !== "unread" ? usual : undefined);
  useLayoutEffect(() => {
    if (!repository) return;
    lastShown.value = repository;
    if (!named) amend({ repository });
  }, [repository, named]);
  return { repository, repositories: [...new Set(known.concat(repository ?? []))] };
}
