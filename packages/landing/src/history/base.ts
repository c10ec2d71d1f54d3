import { BridgeError, git, quote, quotePath } from "@bridge-harness/system";
import type { Settings } from "../settings/settings.ts";
import { commitOf } from "../worktrees/landed.ts";
import { fetchQuietly } from "./branch.ts";
import type { Repository } from "./repository.ts";

type Place = Pick<Settings, "id" | "source" | "into" | "work">;

/**
 * The branch that the person is on, or its upstream with a remote. While the landing branch has work that its base
 * lacks, that stays its base: a look at another branch must not merge that one in.
 */
export async function findBase(
  place: Place,
  before: Settings | undefined,
  env: NodeJS.ProcessEnv,
): Promise<Settings["base"]> {
  const { id, source, into, work } = place;
  const current = (await git(source, ["branch", "--show-current"], { env })) || undefined;
  if (current === into && !before) {
    throw new BridgeError(
      "INVALID_INPUT",
      `tasks cannot land on ${quote(into)}, which you are on. Choose another work.into.`,
    );
  }
  const earlier = before?.base.branch;
  const range = ["-1", "--ignore-missing", `refs/heads/${into}`, `^refs/heads/${earlier}`, "--"];
  const isThere = earlier && (await commitOf(source, `refs/heads/${earlier}`, env));
  const stays = isThere && (current === into || (await git(source, ["rev-list", ...range], { env })) !== "");
  if (before && current === into && !stays) return before.base;
  const branch = stays ? earlier : current;

  let name = branch ? `refs/heads/${branch}` : "HEAD";
  if (branch && work?.remote) {
    const upstream = (await git(source, ["config", `branch.${branch}.merge`], { env, answers: [0, 1] })) || name;
    name = `refs/bridge/bases/${id}`;
    await git(source, [...fetchQuietly, work.remote, `+${upstream}:${name}`], { env });
  }
  const commit = await commitOf(source, name, env);
  if (commit) return { branch, commit };
  throw new BridgeError("SPAWN_FAILED", `${quotePath(source)} has no commit for the work to start from. Commit first.`);
}

/** A landing branch with nothing of its own starts again at a base on another branch, and so leaves the old one behind. */
export async function restartAtBase(repository: Repository, before: Settings): Promise<void> {
  const { into, base, work } = repository.settings;
  if (work?.remote || base.branch === before.base.branch) return;
  const [name, old] = [`refs/heads/${into}`, `refs/heads/${before.base.branch}`];
  const refs = await repository.refs(name, old);
  const [tip, oldBase] = [refs.get(name), refs.get(old)?.commit ?? before.base.commit];
  if (!tip || tip.checkout || !(await repository.contains(oldBase, tip.commit))) return;
  await repository.updateRefs("start at the base", [`update ${name} ${base.commit} ${tip.commit}`]);
}
