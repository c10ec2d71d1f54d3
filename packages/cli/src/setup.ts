import { BridgeError, messageOf } from "@bridge-harness/core";
import {
  type ApplyOptions,
  describeOutcomes,
  type Host,
  installedHosts,
  isDetected,
  type Place,
  placeOf,
  runSetup,
} from "@bridge-harness/install/internal";
import { installSkill, removeSkill } from "@bridge-harness/skills";
import { adaptersToSetUp, allAdapters, builtInAdapters, detectHosts, findAdapter, findHost, isNamed } from "./hosts.ts";
import { stopEverything } from "./stop-everything.ts";

interface Options extends ApplyOptions {
  readonly project?: boolean;
  readonly all?: boolean;
  readonly remove?: boolean;
}

export async function setup(names: readonly string[], options: Options): Promise<void> {
  const place = placeFor(options);
  const found = async () =>
    (await allAdapters(place.env)).filter(
      (adapter) => isFound(adapter, place) && !(options.project && adapter.userOnly),
    );
  const adapters =
    names.length > 0
      ? (await Promise.all(names.map((name) => adaptersToSetUp(name, place.env, process.cwd())))).flat()
      : await choose("Which hosts should be connected?", await found(), options);
  if (!(await runSetup("setup", [...new Set(adapters)], place, options))) process.exitCode = 1;
}

export async function uninstall(names: readonly string[], options: Options): Promise<void> {
  const place = placeFor(options);
  const everywhere = await installedHosts(place.env);
  const here = everywhere.filter((host) => host.root === place.root);
  // Going by setup's record, an adapter from another package is removed even if it no longer loads.
  const resolve = async (name: string) => {
    const recorded = here.filter((host) => isNamed(name)(host) || host.packageName === name);
    return recorded.length > 0 ? recorded : [await findAdapter(name, place.env)];
  };
  const hosts = names.length > 0 ? (await Promise.all(names.map(resolve))).flat() : here;
  const builtIn = await builtInAdapters();
  // Only a host that is named is given with its adapter, by which a variable can choose one of its accounts.
  const titled = [...new Set(hosts.map(({ name }) => name))].map((name) => {
    const adapter = builtIn.find(isNamed(name));
    return (names.length > 0 && adapter) || { name, title: adapter?.title ?? name };
  });
  const stop = async () => (names.length > 0 || options.project ? [] : stopEverything(place.env, options));
  // Before, as Windows cannot delete files that are in use. And after, as a running host starts them again until then.
  const stopped = await stop();
  if (!(await runSetup("uninstall", titled, place, options))) process.exitCode = 1;
  for (const title of new Set([...stopped, ...(await stop())])) {
    console.log(`${options.dryRun ? "Would stop" : "Stopped"} ${title}.`);
  }
  if (names.length > 0) return;
  if (here.length === 0) console.log(`No host is set up${options.project ? " in this project" : ""}.`);
  for (const { name, root } of everywhere.filter((host) => host.scope === "project" && !here.includes(host))) {
    console.log(`${name} is still set up in ${root}. Run \`bridge-harness uninstall --project\` there.`);
  }
}

export async function skills(names: readonly string[], options: Options): Promise<void> {
  const place = placeFor(options);
  const found = async () => {
    const hosts = new Set([...(await detectHosts(placeOf())), ...(await detectHosts(place))]);
    return [...hosts].filter((host) => host.files(place).skills);
  };
  const hosts =
    names.length > 0
      ? await Promise.all(names.map((name) => findHost(name, place.env)))
      : await choose(`Which hosts should ${options.remove ? "lose" : "get"} the skill?`, await found(), options);
  for (const host of hosts) {
    try {
      const outcomes = await (options.remove ? removeSkill : installSkill)(host, place, options);
      const idle = outcomes.every((outcome) => outcome.action === "unchanged");
      const state = !idle ? "" : options.remove ? " nothing to remove." : " up to date.";
      console.log(describeOutcomes(`${host.title}:${state}`, outcomes, place, options));
    } catch (error) {
      console.error(`${host.title}: ${messageOf(error)}`);
      process.exitCode = 1;
    }
  }
}

function placeFor({ project }: Options): Place {
  return placeOf({ project: project ? process.cwd() : undefined });
}

function isFound(host: Host, place: Place): boolean {
  return isDetected(host, place) || isDetected(host, placeOf());
}

async function choose<H extends Host>(message: string, found: readonly H[], options: Options): Promise<readonly H[]> {
  if (found.length === 0) {
    const known = (await builtInAdapters()).map((adapter) => adapter.name);
    throw new BridgeError("HOST_NOT_FOUND", `no host was found. Install one, or name it: ${known.join(", ")}.`);
  }
  const interactive = process.stdin.isTTY && process.stdout.isTTY;
  if (options.all || (options.dryRun && !interactive)) return found;
  const names = found.map((host) => host.name);
  if (!interactive) {
    throw new BridgeError(
      "INVALID_INPUT",
      `there is no terminal to pick in. Pass --all, or name some of ${names.join(", ")}.`,
    );
  }
  const { isCancel, multiselect } = await import("@clack/prompts");
  const picked = await multiselect({
    message,
    options: found.map((host) => ({ value: host.name, label: host.title })),
    initialValues: names,
    required: false,
  });
  if (!isCancel(picked)) return found.filter((host) => picked.includes(host.name));
  process.exitCode = 130;
  return [];
}
