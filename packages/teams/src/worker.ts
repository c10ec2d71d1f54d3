import type { Agent } from "@bridge-harness/core";
import { BridgeError } from "@bridge-harness/system";
import { sendTask } from "./pane.ts";
import type { SpawnResult, StartRequest } from "./request.ts";
import { declaredVariables } from "./variables.ts";
import { briefingIn, prepareWorkplace } from "./workplace.ts";

export async function startWorker(spawner: Agent, env: NodeJS.ProcessEnv, request: StartRequest): Promise<SpawnResult> {
  const { name, host, role, model, hopLimit, membership, continuation } = request;
  if (!membership && (request.worktree || request.cwd)) {
    const remedy = "Leave the folder out, or give it a worktree in a team file";
    throw new BridgeError(
      "INVALID_INPUT",
      `a spawned worker is read-only and works in its spawner's folder. ${remedy}.`,
    );
  }
  const { requestMember, requestWorker } = await import("@bridge-harness/headless/internal");
  const workplace = await prepareWorkplace(spawner, env, request);
  const { cwd, variables, warning } = workplace;
  const common = { name, host, role, model, hopLimit };
  const { given, passed } = declaredVariables(membership?.env, env);
  const id = membership
    ? await requestMember(spawner, env, {
        ...common,
        cwd,
        system: briefingIn(workplace, membership),
        permissions: membership.permissions,
        env: { ...passed, ...variables, ...given },
        acp: membership.acp,
        ask: membership.ask,
        duty: membership.duty,
        team: membership.team,
        lasting: continuation?.lasting,
      })
    : await requestWorker(spawner, env, common);
  await continuation?.onStart({ id, workplace });
  await sendTask(spawner, id, request);
  return { name, id, cwd, warning, state: "online" };
}
