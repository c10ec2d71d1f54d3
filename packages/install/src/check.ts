import { messageOf } from "@bridge-harness/core";
import { quote } from "shlex";
import { accountOf, inAccount, receiptOf } from "./account.ts";
import type { Adapter, Finding, Place, SetupContext } from "./adapter.ts";
import { labelOf, matches, spotOf } from "./change.ts";
import { run, runHost, versionOf } from "./detect.ts";
import { Draft } from "./draft.ts";
import { packageOf } from "./package-tree.ts";
import { type InstalledHost, type Receipt, receiptsOf } from "./receipts.ts";

/** Looks at a host that was set up: its version, its files, the code that they point at, and what the host says. */
export async function checkHost(adapter: Adapter, place: Place): Promise<Finding[]> {
  const setup = setupCommand(adapter, place);
  const remedy = `Run \`${setup}\`.`;
  const receipt = receiptOf(await receiptsOf(adapter.name, place), adapter, place);
  if (!receipt?.host) return [{ status: "warning", message: "found, but not set up", remedy }];

  const { node, packageFolder, packageName, packageVersion } = receipt.host;
  const { findings, version } = await checkProgram(adapter, place);
  const context = { ...place, node, packageFolder, files: adapter.files(place), hostVersion: async () => version };
  try {
    findings.push(...(await checkFiles(adapter, context, receipt, setup)));
    const loaded = await run(node, { ...place, root: packageFolder }, ["-e", "import(process.argv[1])", packageName]);
    if (!loaded.ok) {
      const cause = /^\w*Error.*/m.exec(loaded.output)?.[0] ?? loaded.output;
      return [...findings, { status: "failure", message: `${node} cannot load ${packageFolder}: ${cause}`, remedy }];
    }
    const own = packageOf(adapter.module).version;
    findings.push(
      own === packageVersion
        ? { status: "ok", message: `${packageName} ${own} is installed and loads` }
        : { status: "warning", message: `${packageName} ${packageVersion} is installed, and this is ${own}`, remedy },
    );
    const canAsk = !adapter.program || version !== undefined;
    const asked =
      canAsk && (await adapter.check?.({ ...context, version, run: (...args) => runHost(adapter, place, args) }));
    findings.push(...(asked && asked.length > 0 ? asked : [unasked(adapter)]));
  } catch (error) {
    findings.push({ status: "failure", message: messageOf(error), remedy: `Then run \`${setup}\`.` });
  }
  return findings;
}

/** Looks at the account of one of setup's records, whichever the variables of `place` choose. */
export async function checkInstalled(adapter: Adapter, place: Place, { account }: InstalledHost): Promise<Finding[]> {
  const receipts = await receiptsOf(adapter.name, place);
  const isThere = (candidate: Place) => {
    const receipt = receiptOf(receipts, adapter, candidate);
    return receipt !== undefined && receipt.account?.folder === account?.folder;
  };
  // A record may name no account. That is then the usual one, or the present one, or cannot be told.
  const found = [inAccount(adapter, place, account), place].find(isThere);
  if (found) return checkHost(adapter, found);
  const remedy = `Run \`bridge-harness setup ${adapter.name}\` with the ${adapter.accountVariables?.[0]} that it had then.`;
  return [{ status: "warning", message: "it was set up in another folder, which was not checked", remedy }];
}

function setupCommand(adapter: Adapter, place: Place): string {
  const variables = Object.entries(accountOf(adapter, place)?.variables ?? {});
  const prefix = variables.map(([name, value]) => `${name}=${quote(value)} `).join("");
  return `${prefix}bridge-harness setup ${adapter.name}${place.scope === "project" ? " --project" : ""}`;
}

/** `version` is missing if the host has no program, or that does not run. */
async function checkProgram(adapter: Adapter, place: Place): Promise<{ findings: Finding[]; version?: string }> {
  const { name, title, program, testedVersions = [] } = adapter;
  if (!program) return { findings: [] };
  const { version, firstLine } = await versionOf(adapter, place);
  if (version === undefined) {
    const remedy = `Install ${title}, or run \`bridge-harness uninstall ${name}\`.`;
    return { findings: [{ status: "warning", message: `${title} does not run: ${firstLine}`, remedy }] };
  }
  const hasSameMajor = (tested: string) => Number.parseInt(tested, 10) === Number.parseInt(version, 10);
  if (testedVersions.length === 0 || testedVersions.some(hasSameMajor)) {
    return { version, findings: [{ status: "ok", message: `${title} ${version}` }] };
  }
  const message = `${title} ${version} is a major version that has not been tested (tested: ${testedVersions.join(", ")})`;
  const remedy = "Start it, and run `bridge-harness doctor --wake AGENT`. If that fails, upgrade bridge-harness.";
  return { version, findings: [{ status: "warning", message, remedy }] };
}

async function checkFiles(
  adapter: Adapter,
  context: SetupContext,
  receipt: Receipt,
  setup: string,
): Promise<Finding[]> {
  const draft = new Draft();
  const written = new Map(receipt.entries.map(({ change }) => [spotOf(change), change.value]));
  const remedy = `Run \`${setup}\`.`;
  return (await adapter.install(context)).flatMap((change): Finding[] => {
    const found = draft.read(change);
    const what = [labelOf(change), change.path].filter(Boolean).join(" in ");
    if (found === undefined) {
      // What an earlier setup never wrote is no loss. The host's own answer shows whether it is needed.
      const isNeeded = !change.optional && (written.has(spotOf(change)) || change.kind !== "file");
      return [{ status: isNeeded ? "failure" : "warning", message: `${what} is missing`, remedy }];
    }
    if (change.optional || matches(found, change.value)) return [];
    if (matches(found, written.get(spotOf(change))))
      return [{ status: "warning", message: `${what} is out of date`, remedy }];
    const message = `${what} is not what setup would write`;
    return [{ status: "warning", message, remedy: `If that is not on purpose, run \`${setup} --force\`.` }];
  });
}

function unasked({ title }: Adapter): Finding {
  return {
    status: "warning",
    message: `only its files were checked: ${title} could not be asked whether it takes them up`,
    remedy: "Start it, and see that `bridge-harness agents` lists it.",
  };
}
