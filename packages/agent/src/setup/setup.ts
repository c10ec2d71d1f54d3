import { join } from "node:path";
import { messageOf } from "@bridge-harness/core";
import type { Environment, Turn } from "@bridge-harness/headless";
import type { FileLimits } from "@bridge-harness/headless/internal";
import { type Definition, type Definitions, loadAgents, loadCommands, loadSkills } from "../config/definitions.ts";
import { skippedIn } from "../config/files.ts";
import { listFile, readList } from "../config/kept.ts";
import { findProject, type Places, placesOf, type Sources } from "../config/places.ts";
import { readServers, readUserServers, type Servers, withVariables } from "../config/servers.ts";
import { readUserSettings, type UserSettings } from "../config/settings.ts";
import { grantsOf } from "../config/trust.ts";
import { commandHooks } from "../extensions/command-hooks.ts";
import { askBeforeChanges, headerGuards } from "../extensions/header-guards.ts";
import type { Hook } from "../extensions/hooks.ts";
import { findPlugins, loadPlugin, type Plugin } from "../extensions/plugins.ts";
import { ignoredIn, type PathTest } from "../permissions/ignored.ts";
import type { Access } from "../permissions/modes.ts";
import { realPath, toRead } from "../permissions/needs.ts";
import type { Rules } from "../permissions/rules.ts";
import { type Layer, modeOf, onlyRestrictions, projectLayers, rulesOf } from "./layers.ts";

/** What every turn goes by, a worker's too. */
export interface Basics extends Sources {
  readonly settings: UserSettings;
  readonly rules: Rules;
  readonly skills: Definitions;
  /** Added to the environment of commands and hooks. */
  readonly env: Environment;
  /** The hooks that a skill, a command or a subagent brings, by its file. */
  readonly guards: ReadonlyMap<string, readonly Hook[]>;
  readonly servers: Servers;
  /** What confines a worker on every host. */
  readonly limits?: FileLimits;
  /** What was left out, and why. */
  readonly problems: readonly string[];
}

/** What the `agent` command goes by. Of an untrusted project it holds only text, and rules that restrict. */
export interface Setup extends Basics {
  readonly mode: Access | undefined;
  readonly hooks: readonly Hook[];
  readonly plugins: readonly Plugin[];
  readonly commands: Definitions;
  readonly agents: Definitions;
  /** The settings file that forbids the scripts in commands and skills, if one does. */
  readonly barsScripts: string | undefined;
  /** All that the project would run or grant, and the part of it that the person has not trusted. */
  readonly grants: readonly string[];
  readonly untrusted: readonly string[];
}

export interface SetupOptions {
  readonly cwd: string;
  readonly env: Environment;
  /** Rules from the command line. */
  readonly allow?: readonly string[];
  readonly deny?: readonly string[];
  /** Trusts the project for this run alone. */
  readonly trust?: boolean;
}

/** The name under which `setup` lists the bridge for Claude Code. This agent has those tools already. */
const ownServer = "bridge-harness";

/** For a turn with no person behind it. Of the project it takes only text, and what restricts. */
export async function loadBasics(
  { cwd, env, permissions }: Pick<Turn, "cwd" | "env" | "permissions">,
  limits?: FileLimits,
): Promise<Basics> {
  const problems: string[] = [];
  const places = placesOf(cwd, cwd, env);
  const user = await userLayer(places, problems);
  const hasTools = permissions !== "none";
  // Nothing else of the project's settings would be used, so their other keys are not worth naming.
  const project = hasTools ? await projectLayers(places, []) : [];
  const rules = rulesOf([user, ...project.map(onlyRestrictions)], places, problems);
  const [denied, ignored] = [deniedBy(rules, places), ignoredIn(places, env)];
  const hidden: PathTest = async (file) => (await ignored(file)) || (limits?.hides(file) ?? false);
  const keptOut: PathTest = async (file) => (await denied(file)) || (permissions !== "full" && hidden(realPath(file)));
  const skills = await without(keptOut, await skillsIn(places, env));
  return {
    places,
    keptOut,
    limits,
    settings: user.settings,
    rules,
    skills,
    env: user.settings.env ?? {},
    guards: new Map([...skills.values()].map((skill) => [skill.file, headerGuards(skill, places, false, [])])),
    servers: hasTools ? await readUserServers(places, problems) : {},
    problems,
  };
}

/** Whether a project's offer takes effect is decided here alone. */
export async function loadSetup({ cwd, env, allow, deny, trust }: SetupOptions): Promise<Setup> {
  const problems: string[] = [];
  const places = placesOf(cwd, findProject(cwd), env);
  const user = await userLayer(places, problems);
  const project = await projectLayers(places, problems);
  const flags = { origin: "the command line", settings: { permissions: { allow, deny } } };
  const keptOut = deniedBy(rulesOf([user, ...project, flags], places, []), places);
  const skills = await without(keptOut, await skillsIn(places, env));
  const commands = new Map([...(await without(keptOut, await loadCommands(places.folders))), ...skills]);
  const agents = await without(keptOut, await loadAgents(places.folders));
  const disabled = [ownServer, ...project.flatMap(({ settings }) => settings.disabledMcpjsonServers ?? [])];
  const listed = await readServers(join(places.root, ".mcp.json"), problems).catch((error: unknown): Servers => {
    problems.push(`The project's MCP servers are left out: ${messageOf(error)}`);
    return {};
  });
  const servers = Object.entries(listed).filter(([name]) => !disabled.includes(name));
  const projectPlugins = await findPlugins(join(places.root, ".agents"));
  const grants = grantsOf({
    root: places.root,
    settings: project.map(({ settings }) => settings),
    servers: Object.fromEntries(servers),
    plugins: projectPlugins,
    commands: [...commands.values()].filter((command) => command.project),
    agents: [...agents.values()].filter((agent) => agent.project),
  });
  const known = trust ? grants : await readList(places, "trusted");
  const untrusted = grants.filter((grant) => !known.includes(grant));
  const trusted = untrusted.length === 0;

  const projectInForce = trusted ? project : project.map(onlyRestrictions);
  const layers: Layer[] = [
    user,
    ...projectInForce,
    { origin: listFile(places, "allowed"), settings: { permissions: { allow: await readList(places, "allowed") } } },
    flags,
  ];
  const plugins: Plugin[] = [];
  for (const { file } of [...(await findPlugins(places.user)), ...(trusted ? projectPlugins : [])]) {
    await loadPlugin(file, places.root).then(
      (plugin) => plugins.push(plugin),
      (error: unknown) => problems.push(`The plugin ${file} was not loaded: ${messageOf(error)}`),
    );
  }
  // A project can switch off its own hooks, and not the user's.
  const hooks = [[user], projectInForce]
    .filter((group) => !group.some(({ settings }) => settings.disableAllHooks))
    .flat()
    .flatMap(({ origin, settings }) => commandHooks(settings, origin, places, problems));
  const unkept = trusted
    ? []
    : project.filter(({ settings }) => settings.hooks?.PreToolUse && !settings.disableAllHooks);
  hooks.push(...unkept.map(({ origin }) => askBeforeChanges(origin)));
  const definitions = [...commands.values(), ...agents.values()];
  const guardsOf = (definition: Definition) => {
    const isOff = (definition.project ? [user, ...projectInForce] : [user]).some(
      ({ settings }) => settings.disableAllHooks,
    );
    const hooks = isOff ? undefined : definition.hooks;
    return headerGuards({ ...definition, hooks }, places, trusted || !definition.project, problems);
  };
  problems.push(...definitions.flatMap(({ file, skipped }) => skippedIn(file, skipped)));
  const variables = { ...env, CLAUDE_PROJECT_DIR: places.root };
  return {
    places,
    keptOut,
    settings: user.settings,
    skills,
    guards: new Map(definitions.map((definition) => [definition.file, guardsOf(definition)])),
    rules: rulesOf(layers, places, problems),
    env: Object.fromEntries(layers.flatMap(({ settings }) => Object.entries(settings.env ?? {}))),
    mode: modeOf(layers, problems),
    hooks: [...hooks, ...plugins.flatMap((plugin) => plugin.hooks)],
    plugins,
    servers: {
      ...Object.fromEntries(trusted ? servers.map(([name, entry]) => [name, withVariables(entry, variables)]) : []),
      ...(await readUserServers(places, problems)),
    },
    commands,
    agents,
    barsScripts: layers.find(({ settings }) => settings.disableSkillShellExecution)?.origin,
    grants,
    untrusted,
    problems,
  };
}

async function userLayer({ user }: Places, problems: string[]): Promise<Layer & { settings: UserSettings }> {
  const origin = join(user, "settings.json");
  return { origin, settings: await readUserSettings(origin, problems) };
}

function skillsIn({ folders }: Places, env: Environment): Promise<Definitions> {
  return loadSkills([...(env.HOME ? [{ path: join(env.HOME, ".agents") }] : []), ...folders]);
}

function deniedBy({ deny }: Rules, { cwd }: Places): PathTest {
  return async (file) => deny.some((rule) => rule.touches(toRead(cwd, file)));
}

async function without(keptOut: PathTest, definitions: Definitions): Promise<Definitions> {
  const out = await Promise.all([...definitions.values()].map(({ file }) => keptOut(file)));
  return new Map([...definitions].filter((_, index) => !out[index]));
}
