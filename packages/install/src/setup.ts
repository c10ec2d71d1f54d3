import { BridgeError, messageOf } from "@bridge-harness/core";
import type { Adapter, Finding, Place } from "./adapter.ts";
import { type ApplyOptions, type Outcome, planChanges } from "./apply.ts";
import { labelOf, matches } from "./change.ts";
import { findProgram, lastingNode, run, runHost } from "./detect.ts";
import { Draft } from "./draft.ts";
import { lastingFolder, makeLastingCopy, removeLastingCopy } from "./lasting-copy.ts";
import { packageOf } from "./package-tree.ts";
import { installedHosts } from "./receipts.ts";

/** Connects a host, or brings its connection up to date. Needs no network. On an error its files are untouched. */
export async function setupHost(adapter: Adapter, place: Place, options: ApplyOptions = {}): Promise<Outcome[]> {
  const { name, aliases = [], launch, spawnHooks = false } = adapter;
  const { env, scope, root } = place;
  if (adapter.userOnly && scope === "project") {
    throw new BridgeError("INVALID_INPUT", `${adapter.title} cannot be set up for one project. Leave out --project.`);
  }
  const source = packageOf(adapter.module);
  const paths = { node: lastingNode(env), packageFolder: lastingFolder(env, source.name) };
  const changes = await adapter.install({ ...place, ...paths, files: adapter.files(place) });
  const plan = () => planChanges(name, changes, place, options);
  const { outcomes } = await plan();
  if (options.dryRun) return outcomes;

  await makeLastingCopy(env, source);
  // Copying takes a moment, in which a running host may have saved its settings.
  const fresh = await plan();
  await fresh.commit({
    name,
    aliases,
    scope,
    root,
    launch,
    spawnHooks,
    ...paths,
    packageName: source.name,
    packageVersion: source.version,
  });
  return fresh.outcomes;
}

/** Removes exactly what setup added. It works from setup's record, so it needs no adapter. */
export async function uninstallHost(name: string, place: Place, options: ApplyOptions = {}): Promise<Outcome[]> {
  const before = await installedHosts(place.env);
  const plan = await planChanges(name, [], place, options);
  if (options.dryRun) return plan.outcomes;
  await plan.commit(plan.stillInUse);
  const inUse = new Set((await installedHosts(place.env)).map((host) => host.packageName));
  for (const { packageName } of before) if (!inUse.has(packageName)) await removeLastingCopy(place.env, packageName);
  return plan.outcomes;
}

/** Looks at a host that was set up: its version, its files, the code that they point at, and what the host says. */
export async function checkHost(adapter: Adapter, place: Place): Promise<Finding[]> {
  const setup = `bridge-harness setup ${adapter.name}${place.scope === "project" ? " --project" : ""}`;
  const remedy = `Run \`${setup}\`.`;
  const hosts = await installedHosts(place.env);
  const installed = hosts.find((host) => host.name === adapter.name && host.root === place.root);
  if (!installed) return [{ status: "warning", message: "found, but not set up", remedy }];

  const { node, packageFolder, packageName, packageVersion } = installed;
  const context = { ...place, node, packageFolder, files: adapter.files(place) };
  const findings = await checkProgram(adapter, place);
  try {
    const draft = new Draft();
    for (const change of await adapter.install(context)) {
      const found = draft.read(change);
      const what = [labelOf(change), change.path].filter(Boolean).join(" in ");
      if (found === undefined) {
        findings.push({ status: change.optional ? "warning" : "failure", message: `${what} is missing`, remedy });
      } else if (!change.optional && !matches(found, change.value)) {
        const message = `${what} is not what setup would write`;
        findings.push({ status: "warning", message, remedy: `If that is not on purpose, run \`${setup} --force\`.` });
      }
    }
    const loaded = await run(node, { ...place, root: packageFolder }, ["-e", "import(process.argv[1])", packageName]);
    if (!loaded.ok) {
      const cause = /^\w*Error.*/m.exec(loaded.output)?.[0] ?? loaded.output;
      return [...findings, { status: "failure", message: `${node} cannot load ${packageFolder}: ${cause}`, remedy }];
    }
    const { version } = packageOf(adapter.module);
    findings.push(
      version === packageVersion
        ? { status: "ok", message: `${packageName} ${version} is installed and loads` }
        : {
            status: "warning",
            message: `${packageName} ${packageVersion} is installed, and this is ${version}`,
            remedy,
          },
    );
    if (adapter.check && (!adapter.program || findProgram(adapter, place.env))) {
      findings.push(...(await adapter.check({ ...context, run: (...args) => runHost(adapter, place, args) })));
    }
  } catch (error) {
    findings.push({ status: "failure", message: messageOf(error), remedy: `Then run \`${setup}\`.` });
  }
  return findings;
}

async function checkProgram(adapter: Adapter, place: Place): Promise<Finding[]> {
  if (!adapter.program) return [];
  const { ok, output } = await runHost(adapter, place, ["--version"]);
  const [firstLine = ""] = output.split("\n");
  if (ok) return [{ status: "ok", message: `${adapter.title} ${/\d+\.\d+[\w.-]*/.exec(output)?.[0] ?? firstLine}` }];
  const remedy = `Install ${adapter.title}, or run \`bridge-harness uninstall ${adapter.name}\`.`;
  return [{ status: "warning", message: `${adapter.title} does not run: ${firstLine}`, remedy }];
}
