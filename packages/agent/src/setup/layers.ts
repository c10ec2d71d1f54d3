import { join } from "node:path";
import { messageOf } from "@bridge-harness/core";
import { quote } from "@bridge-harness/system";
import type { Places } from "../config/places.ts";
import { readProjectSettings, type SharedSettings } from "../config/settings.ts";
import { type Access, parseMode } from "../permissions/modes.ts";
import { parseAllowRule, parseRule, type Rule, type Rules } from "../permissions/rules.ts";

/** The settings from one place. A later layer outranks an earlier one. */
export interface Layer {
  readonly origin: string;
  readonly settings: SharedSettings;
}

/** Of a repository around the project, only what restricts counts. */
export async function projectLayers({ folders, root }: Places, problems: string[]): Promise<Layer[]> {
  const layers: Layer[] = [];
  for (const { path, project } of folders.filter((folder) => folder.project)) {
    for (const origin of [join(path, "settings.json"), join(path, "settings.local.json")]) {
      const layer = { origin, settings: await readProjectSettings(origin, problems) };
      layers.push(project === root ? layer : onlyRestrictions(layer));
    }
  }
  return layers;
}

export function onlyRestrictions({ origin, settings: { permissions = {}, sandbox } }: Layer): Layer {
  const { ask, deny, disableBypassPermissionsMode } = permissions;
  return { origin, settings: { sandbox, permissions: { ask, deny, disableBypassPermissionsMode } } };
}

/** A bad allow rule is left out. A bad deny or ask rule is an error, since to go on without it would allow more. */
export function rulesOf(layers: readonly Layer[], places: Places, problems: string[]): Rules {
  const restricting = (kind: "ask" | "deny") =>
    layers.flatMap(({ origin, settings }) =>
      (settings.permissions?.[kind] ?? []).map((rule) => parseRule(rule, places, origin)),
    );
  const allow = layers.flatMap(({ origin, settings }) =>
    allowRules(settings.permissions?.allow ?? [], places, origin, problems),
  );
  const sandboxed = layers
    .filter(({ settings }) => settings.sandbox?.enabled)
    .map(({ origin }): Rule => {
      problems.push(`This agent has no sandbox, which ${origin} asks for, so each real command needs your approval.`);
      const shell = parseRule("Bash", places, origin);
      return { ...shell, touches: (need) => need.effect !== "none" && shell.touches(need) };
    });
  const barsAllowAll = layers.find(({ settings }) => settings.permissions?.disableBypassPermissionsMode)?.origin;
  return { allow, ask: [...restricting("ask"), ...sandboxed], deny: restricting("deny"), barsAllowAll };
}

export function allowRules(typed: readonly string[], places: Places, origin: string, problems: string[]): Rule[] {
  return typed.flatMap((rule) => {
    try {
      return parseAllowRule(rule, places, origin);
    } catch (error) {
      problems.push(`The allow rule ${quote(rule)} is left out. ${messageOf(error)}`);
      return [];
    }
  });
}

export function modeOf(layers: readonly Layer[], problems: string[]): Access | undefined {
  const layer = layers.findLast(({ settings }) => settings.permissions?.defaultMode);
  try {
    return layer && parseMode(layer.settings.permissions?.defaultMode ?? "");
  } catch (error) {
    problems.push(`defaultMode in ${layer?.origin} is ignored. ${messageOf(error)}`);
    return undefined;
  }
}
