import { existsSync, readdirSync } from "node:fs";
import { dirname, join, parse as parsePath, resolve } from "node:path";
import {
  coversProject,
  type DenyRule,
  type DenyRules,
  homeIn,
  pathRule,
  projectFolders,
  type RulePlace,
  rulesOfPermissions,
  rulesOfSettings,
  settingsIn,
  stringsAt,
} from "@bridge-harness/core/guards";
import { ancestry } from "@bridge-harness/shell";
import { parse } from "jsonc-parser";
import { configFolder } from "./names.ts";
import { managedFolder, settingsFiles } from "./settings.ts";

/** The `deny` and `ask` rules of every settings file, and what its sandbox may not read or write. */
export const denyRules: DenyRules = (place) => {
  const { cwd, env, access } = place;
  const config = configFolder(env, homeIn(env));
  const dropIns = join(managedFolder, "managed-settings.d");
  const managed = existsSync(dropIns) ? readdirSync(dropIns).filter((name) => name.endsWith(".json")) : [];
  const sandboxBases = { cwd, root: parsePath(cwd).root, home: homeIn(env) };
  const sandboxList = access === "edit" ? "denyWrite" : "denyRead";
  return projectFolders(cwd).flatMap((project) =>
    [...managed.map((name) => join(dropIns, name)), ...settingsFiles(config, project)].flatMap((file) => [
      ...rulesOfSettings(file, { ...place, cwd: project }, project),
      // In the user's settings, `/path` starts at their own folder.
      ...(dirname(file) === config ? rulesOfSettings(file, place, config) : []),
      ...stringsAt(settingsIn(file), "sandbox", "filesystem", sandboxList)
        .map((path) => pathRule(path, sandboxBases, `${sandboxList} ${path} in ${file}`))
        .filter((rule) => !coversProject(rule, project)),
    ]),
  );
};

/** What `--disallowed-tools` and `--settings` add, on the command line of the Claude Code with this pid. */
export function rulesOfFlags(pid: number, place: RulePlace): DenyRule[] {
  const { cwd, env } = place;
  const { command = "" } = ancestry().ancestors.find((each) => each.pid === pid) ?? {};
  const bases = { cwd, root: cwd, home: homeIn(env) };
  return [...command.matchAll(/ --(disallowed-?tools|settings)[ =](.*?)(?= --?[a-z]|$)/gis)].flatMap(
    ([, flag, value = ""]) => {
      const origin = `Claude Code's --${flag}`;
      if (flag !== "settings") return rulesOfPermissions(value.match(/\w+(\(.*?\))?/g) ?? [], bases, origin);
      // A prompt may follow the value, and the system does not say where an argument ends.
      const inline = /^\{.*\}/s.exec(value)?.[0];
      if (inline)
        return rulesOfPermissions(
          ["deny", "ask"].flatMap((list) => stringsAt(parse(inline), "permissions", list)),
          bases,
          origin,
        );
      const file = resolve(cwd, /^.*?\.json\b/s.exec(value)?.[0] ?? value);
      return rulesOfSettings(file, place, dirname(file));
    },
  );
}
