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

export function onlyRestrictions({ origin, settings }: Layer): Layer {
  const { sandbox, allowedMcpServers, deniedMcpServers, disableSkillShellExecution } = settings;
  const { ask, deny, disableBypassPermissionsMode } = settings.permissions ?? {};
  const permissions = { ask, deny, disableBypassPermissionsMode };
  return {
    origin,
    settings: { permissions, sandbox, allowedMcpServers, deniedMcpServers, disableSkillShellExecution },
  };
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
  const questions = layers.flatMap((layer) => questionsFor(layer, places, problems));
  const barsAllowAll = layers.find(({ settings }) => settings.permissions?.disableBypassPermissionsMode)?.origin;
  return { allow, ask: [...restricting("ask"), ...questions], deny: restricting("deny"), barsAllowAll };
}

/** An ask rule in place of each guard that this agent has no way to keep. */
function questionsFor({ origin, settings }: Layer, places: Places, problems: string[]): Rule[] {
  const guards = [
    { key: "sandbox", isSet: settings.sandbox?.enabled, tools: "Bash" },
    { key: "allowedMcpServers", isSet: settings.allowedMcpServers, tools: "mcp__*" },
    { key: "deniedMcpServers", isSet: settings.deniedMcpServers, tools: "mcp__*" },
  ];
  return guards
    .filter(({ isSet }) => isSet)
    .map(({ key, tools }) => {
      problems.push(`In ${origin}, ${key} cannot be kept, so calls of ${tools} need your approval.`);
      const rule = parseRule(tools, places, origin);
      // The simulated shell needs no sandbox.
      return { ...rule, touches: (need) => need.effect !== "none" && rule.touches(need) };
    });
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
