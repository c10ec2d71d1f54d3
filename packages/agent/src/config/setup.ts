import { join } from "node:path";
import { messageOf } from "@bridge-harness/core";
import type { Environment } from "@bridge-harness/headless";
import { commandHooks } from "../extensions/command-hooks.ts";
import type { Hook } from "../extensions/hooks.ts";
import { findPlugins, loadPlugin, type Plugin } from "../extensions/plugins.ts";
import { type Access, parseMode } from "../permissions/modes.ts";
import { parseRule, type Rules } from "../permissions/rules.ts";
import { type Definitions, loadAgents, loadCommands, loadSkills } from "./definitions.ts";
import { listFile, readList } from "./kept.ts";
import { findProject, type Places, placesOf } from "./places.ts";
import { readServers, type Servers, withVariables } from "./servers.ts";
import { readProjectSettings, readUserSettings, type SharedSettings, type UserSettings } from "./settings.ts";
import { grantsOf } from "./trust.ts";

/** What every turn goes by, a worker's too. */
export interface Basics {
  readonly places: Places;
  readonly settings: UserSettings;
  readonly rules: Rules;
  readonly skills: Definitions;
  /** Added to the environment of commands and hooks. */
  readonly env: Environment;
}

/** What the `agent` command goes by. Of an untrusted project it holds only text, and rules that restrict. */
export interface Setup extends Basics {
  readonly mode: Access | undefined;
  readonly hooks: readonly Hook[];
  readonly plugins: readonly Plugin[];
  readonly projectServers: Servers;
  readonly commands: Definitions;
  readonly agents: Definitions;
  /** All that the project would run or grant, and the part of it that the person has not trusted. */
  readonly grants: readonly string[];
  readonly untrusted: readonly string[];
  /** What was left out, and why. */
  readonly problems: readonly string[];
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

interface Layer {
  readonly origin: string;
  readonly settings: SharedSettings;
}

/** The name under which `setup` lists the bridge for Claude Code. This agent has those tools already. */
const ownServer = "bridge-harness";

export async function loadBasics(cwd: string, env: Environment, root: string = cwd): Promise<Basics> {
  const places = placesOf(cwd, root, env);
  const origin = join(places.user, "settings.json");
  const settings = await readUserSettings(origin);
  return {
    places,
    settings,
    rules: rulesOf([{ origin, settings }], places),
    skills: await loadSkills([...(env.HOME ? [{ path: join(env.HOME, ".agents") }] : []), ...places.folders]),
    env: settings.env ?? {},
  };
}

/** Whether a project's offer takes effect is decided here alone. */
export async function loadSetup({ cwd, env, allow, deny, trust }: SetupOptions): Promise<Setup> {
  const problems: string[] = [];
  const basics = await loadBasics(cwd, env, findProject(cwd));
  const { places, skills } = basics;
  const commands = new Map([...(await loadCommands(places.folders)), ...skills]);
  const project = await projectLayers(places);
  const disabled = [ownServer, ...project.flatMap(({ settings }) => settings.disabledMcpjsonServers ?? [])];
  const listed = await readServers(join(places.root, ".mcp.json")).catch((error: unknown): Servers => {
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
  });
  const known = trust ? grants : await readList(places, "trusted");
  const untrusted = grants.filter((grant) => !known.includes(grant));
  const trusted = untrusted.length === 0;

  const user = { origin: join(places.user, "settings.json"), settings: basics.settings };
  const projectInForce = trusted ? project : project.map(onlyRestrictions);
  const layers: Layer[] = [
    user,
    ...projectInForce,
    { origin: listFile(places, "allowed"), settings: { permissions: { allow: await readList(places, "allowed") } } },
    { origin: "the command line", settings: { permissions: { allow, deny } } },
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
  return {
    ...basics,
    rules: rulesOf(layers, places),
    env: Object.fromEntries(layers.flatMap(({ settings }) => Object.entries(settings.env ?? {}))),
    mode: modeOf(layers, problems),
    hooks: [...hooks, ...plugins.flatMap((plugin) => plugin.hooks)],
    plugins,
    projectServers: Object.fromEntries(
      trusted ? servers.map(([name, entry]) => [name, withVariables(entry, env)]) : [],
    ),
    commands,
    agents: await loadAgents(places.folders),
    grants,
    untrusted,
    problems,
  };
}

function projectLayers({ folders }: Places): Promise<Layer[]> {
  const files = folders
    .filter(({ project }) => project)
    .flatMap(({ path }) => [join(path, "settings.json"), join(path, "settings.local.json")]);
  return Promise.all(files.map(async (origin) => ({ origin, settings: await readProjectSettings(origin) })));
}

function onlyRestrictions({ origin, settings: { permissions } }: Layer): Layer {
  return { origin, settings: { permissions: { ask: permissions?.ask, deny: permissions?.deny } } };
}

function rulesOf(layers: readonly Layer[], places: Places): Rules {
  const all = (kind: keyof Rules) =>
    layers.flatMap(({ origin, settings }) =>
      (settings.permissions?.[kind] ?? []).map((rule) => parseRule(rule, places, origin)),
    );
  return { allow: all("allow"), ask: all("ask"), deny: all("deny") };
}

function modeOf(layers: readonly Layer[], problems: string[]): Access | undefined {
  const layer = layers.findLast(({ settings }) => settings.permissions?.defaultMode);
  try {
    return layer && parseMode(layer.settings.permissions?.defaultMode ?? "");
  } catch (error) {
    problems.push(`defaultMode in ${layer?.origin} is ignored. ${messageOf(error)}`);
    return undefined;
  }
}
