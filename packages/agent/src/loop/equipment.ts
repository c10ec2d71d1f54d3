import type { TurnTool } from "@bridge-harness/headless";
import { tools as bridgeTools } from "@bridge-harness/kit";
import * as z from "zod/mini";
import { ignoredIn } from "../permissions/ignored.ts";
import { isLevel } from "../permissions/modes.ts";
import { free, toRead } from "../permissions/needs.ts";
import { fileTools } from "../tools/files.ts";
import { shellTool } from "../tools/shell.ts";
import { skillTool } from "../tools/skills.ts";
import { type AgentTool, lentTool } from "../tools/tool.ts";
import type { Journal } from "../workspace/journal.ts";
import { openMachine } from "../workspace/machine.ts";
import { openSandbox } from "../workspace/sandbox.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Run, variablesOf } from "./run.ts";
import { offeredSkills } from "./system-prompt.ts";

export interface Equipment {
  readonly workspace: Workspace;
  /** Those that work on the project. */
  readonly tools: readonly AgentTool[];
  /** Those of the turn's caller, which are the bridge's. */
  readonly lent: readonly AgentTool[];
}

const attaching = z.object({ attach: z.array(z.string()) });

/** What every turn with tools has. It is loaded only for those, since the simulated shell is large. */
export function equip(
  { setup, gate, signal, env, hooks }: Run,
  lent: readonly TurnTool[],
  journal?: Journal,
): Equipment {
  const site = { root: setup.places.cwd, gate, signal };
  const workspace = isLevel(gate.access)
    ? openSandbox(gate.access, site, ignoredIn(setup.places, env), setup.limits)
    : openMachine(site);
  const skills = offeredSkills(setup);
  const attachments = (input: unknown) =>
    attaching.safeParse(input).data?.attach.map((path) => free(toRead(site.root, path))) ?? [];
  const needsApproval = ({ name }: TurnTool) => bridgeTools.some((tool) => tool.name === name && !tool.preApproved);
  return {
    workspace,
    tools: [
      ...fileTools(workspace, journal),
      shellTool(workspace, { env: { ...env, ...setup.env }, home: setup.places.home, exports: () => hooks.exports }),
      ...(skills.length > 0 ? [skillTool(skills, setup, variablesOf({ setup, hooks }))] : []),
    ],
    lent: lent.map((tool) => lentTool(tool, needsApproval(tool) ? "act" : "none", tool.name, attachments)),
  };
}
