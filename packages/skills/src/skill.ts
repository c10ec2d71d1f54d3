import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BridgeError } from "@bridge-harness/core";
import {
  type ApplyOptions,
  applyChanges,
  type Change,
  type Host,
  type Outcome,
  type Place,
} from "@bridge-harness/install/internal";

/** The skill as a file under a host's skills folder. A copy that the person has edited is left alone. */
export function skillIn(skillsFolder: string, flat = false): Change {
  const skill = readFileSync(new URL("../agent-bridge/SKILL.md", import.meta.url), "utf8");
  // OpenHarness, whose skills are flat, loads only one that names its slash command.
  const value = flat ? skill.replace(/^name: (.*)$/m, "$&\ncommand: /$1") : skill;
  return {
    kind: "file",
    path: join(skillsFolder, flat ? "agent-bridge.md" : "agent-bridge/SKILL.md"),
    value,
    optional: true,
  };
}

/** Adds the skill, or updates an unedited copy. An edited one is overwritten only with `force`. */
export async function installSkill(host: Host, place: Place, options?: ApplyOptions): Promise<Outcome[]> {
  const { skills, flatSkills } = host.files(place);
  if (!skills) {
    throw new BridgeError(
      "NOT_SUPPORTED",
      `${host.title} has no ${place.scope} folder for skills. Try the other scope.`,
    );
  }
  return applyChanges(`skill:${host.name}`, [skillIn(skills, flatSkills)], place, { ...options, host });
}

export function removeSkill(host: Host, place: Place, options?: ApplyOptions): Promise<Outcome[]> {
  return applyChanges(`skill:${host.name}`, [], place, { ...options, host });
}
