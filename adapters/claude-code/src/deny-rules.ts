import { existsSync, readdirSync } from "node:fs";
import { dirname, join, parse } from "node:path";
import {
  coversProject,
  type DenyRules,
  homeIn,
  pathRule,
  projectFolders,
  rulesOfSettings,
  settingsIn,
  stringsAt,
} from "@bridge-harness/core/guards";
import { configFolder } from "./names.ts";
import { managedFolder, settingsFiles } from "./settings.ts";

/** The `deny` and `ask` rules of every settings file, and what its sandbox may not read or write. */
export const denyRules: DenyRules = (place) => {
  const { cwd, env, access } = place;
  const config = configFolder(env, homeIn(env));
  const dropIns = join(managedFolder, "managed-settings.d");
  const managed = existsSync(dropIns) ? readdirSync(dropIns).filter((name) => name.endsWith(".json")) : [];
  const sandboxBases = { cwd, root: parse(cwd).root, home: homeIn(env) };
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
