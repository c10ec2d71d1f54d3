import { existsSync, realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { Agent } from "@bridge-harness/core";
import { BridgeError, quote } from "@bridge-harness/system";
import type { Membership } from "./members.ts";
import type { StartRequest, Workplace } from "./request.ts";

export function folderOf(spawner: Agent, { cwd = "." }: StartRequest): string {
  const folder = resolve(spawner.self.cwd, cwd);
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
  throw new BridgeError("INVALID_INPUT", `there is no folder ${quote(folder)}.`);
}

/** Where a new agent works. A worktree is made and set up, and the tasks that are done in it will land. */
export async function prepareWorkplace(
  spawner: Agent,
  env: NodeJS.ProcessEnv,
  request: StartRequest,
): Promise<Workplace> {
  const { name, carry, membership, signal } = request;
  const cwd = folderOf(spawner, request);
  if (!request.worktree) return { cwd, variables: {} };
  const earlier = request.continuation?.workplace;
  if (earlier?.original && existsSync(earlier.cwd)) return earlier;
  const landing = await import("@bridge-harness/landing");
  const own = landing.ownWorktree(cwd);
  const teamBranch = membership?.into ?? own?.into;
  const worktree = await landing.worktreeFor(
    { name, cwd, project: spawner.self.project, carry, into: teamBranch },
    env,
  );
  const { root, source, folder } = worktree;
  const into = teamBranch ?? landing.defaultLandingBranch;
  if (!membership) await landing.startWork({ cwd: source, into }, env);
  await landing.enrolWorktree({ root, into }, env);

  const variables = landing.worktreeVariables(worktree);
  const command = membership?.setup;
  const setup =
    command &&
    (await landing.runCommand({
      command,
      cwd: folder,
      env: { ...landing.withoutKeys(env), ...landing.namedIn(command, env), ...variables },
      signal,
    }));
  const failure = setup && !setup.passed && `\`${command}\` failed there:\n${setup.output.slice(-2000).trim()}`;
  const warning = [worktree.warning, failure].filter(Boolean).join(" ") || undefined;
  return {
    cwd: folder,
    original: source + realpathSync(folder).slice(root.length),
    number: worktree.number,
    variables,
    warning,
  };
}

/** A member's briefing, with what is known only once it has its worktree. */
export function briefingIn({ number }: Workplace, { briefing }: Membership): string {
  if (number === undefined) return briefing;
  return `${briefing}\nYour worktree's number is ${number} (BRIDGE_WORKTREE_NUMBER). Add it to any port that you listen on.`;
}
