import { join } from "node:path";
import { type DenyRules, entriesAt, homeIn, projectFolders, settingsIn } from "@bridge-harness/core/guards";

type Rule = readonly [resource: string, effect: unknown];

const defaults: readonly Rule[] = [
  ["*.env", "ask"],
  ["*.env.*", "ask"],
  ["*.env.example", "allow"],
];

/** Its permissions for reading or editing. As in a `.gitignore`, the last that matches counts. */
export const denyRules: DenyRules = ({ cwd, env, access = "read" }) => {
  const projects = projectFolders(cwd);
  const global = join(env.XDG_CONFIG_HOME || join(homeIn(env), ".config"), "opencode");
  const named = (folder: string): string[] => ["opencode.json", "opencode.jsonc"].map((name) => join(folder, name));
  const files = [
    ...named(global),
    ...(env.OPENCODE_CONFIG ? [env.OPENCODE_CONFIG] : []),
    ...projects.flatMap((project) => [...named(project), ...named(join(project, ".opencode"))]),
    ...(env.OPENCODE_CONFIG_DIR ? named(env.OPENCODE_CONFIG_DIR) : []),
  ];
  const rules = [...(access === "read" ? defaults : []), ...files.flatMap((file) => rulesIn(settingsIn(file), access))];
  return projects.map((folder) => ({
    folder,
    // No folder is ignored as a whole, or no later rule could allow a file in it.
    patterns: [...rules.flatMap((rule) => patternsOf(rule, folder, homeIn(env))), "!*/"],
    source: `OpenCode's ${access} permission`,
  }));
};

/** Version 1 has a table, or one effect for all files. Version 2 has a list. */
function rulesIn(settings: unknown, access: string): Rule[] {
  const first = new Map(entriesAt(settings, "permission")).get(access);
  const second = entriesAt(settings, "permissions").flatMap(([, entry]): Rule[] => {
    const { action, resource, effect } = Object.fromEntries(entriesAt(entry));
    return action === access && typeof resource === "string" ? [[resource, effect]] : [];
  });
  return [...(typeof first === "string" ? [["*", first] as const] : entriesAt(first)), ...second];
}

/** OpenCode's `*` also matches a slash, and its square brackets match themselves. */
function patternsOf([resource, effect]: Rule, folder: string, home: string): string[] {
  const path = resource.replace(/^(~|\$HOME)(?=\/)/, () => home).replace(`${folder}/`, "");
  const glob = `/${path}`.replace(/\*+/g, "*").replace(/[[\]]/g, "\\$&").replaceAll("/*", "/**/*");
  return [glob, ...(glob.endsWith("*") ? [`${glob}/**`] : [])].map((each) => (effect === "allow" ? `!${each}` : each));
}
