import { join, parse as parsePath } from "node:path";
import {
  coversProject,
  type DenyRule,
  type DenyRules,
  entriesAt,
  homeIn,
  pathRule,
  projectFolders,
  stringsAt,
} from "@bridge-harness/core/guards";
import { BridgeError, messageOf } from "@bridge-harness/system";
import { readIfThere } from "@bridge-harness/system/files";
import { parse } from "smol-toml";
import { codexHome } from "./names.ts";

const managed = ["/etc/codex/requirements.toml", "/etc/codex/config.toml"];

/** What any permission profile denies, since a thread can switch to each, and what an administrator does. */
export const denyRules: DenyRules = ({ cwd, env }) => {
  const projects = projectFolders(cwd);
  const folders = [codexHome(env, homeIn(env)), ...projects.map((project) => join(project, ".codex"))];
  const files = [...managed, ...folders.map((folder) => join(folder, "config.toml"))];
  return files.flatMap((file) =>
    deniedPaths(tomlIn(file)).flatMap((path) =>
      projects.flatMap((project): DenyRule[] => {
        const rule = pathRule(
          path,
          { cwd: project, root: parsePath(cwd).root, home: homeIn(env) },
          `${path} in ${file}`,
        );
        return coversProject(rule, project) ? [] : [rule];
      }),
    ),
  );
};

function deniedPaths(config: unknown): string[] {
  const entries = entriesAt(config, "permissions").flatMap(([, profile]) => entriesAt(profile, "filesystem"));
  // A key such as `:workspace_roots` stands for a place, and may hold a table of the paths beneath it.
  const nested = entries.flatMap(([base, table]) =>
    entriesAt(table).map(([path, access]) => [base.startsWith(":") ? path : `${base}/${path}`, access] as const),
  );
  const denied = [...entries, ...nested].filter(
    ([path, access]) => !path.startsWith(":") && (access === "deny" || access === "none"),
  );
  return [...denied.map(([path]) => path), ...stringsAt(config, "permissions", "filesystem", "deny_read")];
}

function tomlIn(file: string): unknown {
  try {
    return parse(readIfThere(file) ?? "");
  } catch (cause) {
    // The rest of the parser's message quotes the file, which may hold a key.
    throw new BridgeError("UNUSABLE_FILE", `${file}: ${messageOf(cause).split("\n")[0]}`, { cause });
  }
}
