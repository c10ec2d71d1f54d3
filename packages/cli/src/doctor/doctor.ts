import { styleText } from "node:util";
import { messageOf, printable } from "@bridge-harness/core";
import { checkHost, type Finding, installedHosts, isDetected, placeOf } from "@bridge-harness/install";
import { exitCodes } from "../exit-codes.ts";
import { allAdapters } from "../hosts.ts";
import { printJson } from "../output.ts";
import { checkBridge } from "./bridge-checks.ts";

/** A `note` was not checked: it says what the broker declares, and that may be a weakness. */
import type { Line, Section } from "./section.ts";

export async function doctor({ json, wake }: { json?: boolean; wake?: string }): Promise<void> {
  const rows: (Finding & { section: string })[] = [];
  for (const sections of [checkBridge(wake), checkHosts()]) {
    for await (const [section, lines] of sections) {
      rows.push(...lines.map((line) => ({ section, ...asFinding(line) })));
      if (!json) console.log(`${printable(section)}\n${lines.map(describe).join("\n")}`);
    }
  }
  const failures = rows.filter((row) => row.status === "failure").length;
  if (failures > 0) process.exitCode = exitCodes.failed;
  if (json) await printJson(rows);
  else console.log(failures > 0 ? `\n${failures} of ${rows.length} checks failed.` : "\nNo check failed.");
}

/** One at a time: some hosts take seconds of processor time to answer. */
async function* checkHosts(): AsyncGenerator<Section> {
  try {
    const [user, project] = [placeOf(), placeOf({ project: process.cwd() })];
    const everywhere = await installedHosts(user.env);
    const installed = everywhere.filter(({ scope, root }) => scope === "user" || root === project.root);
    const adapters = await allAdapters(user.env);
    for (const { name, scope, packageName } of installed) {
      const adapter = adapters.find((each) => each.name === name);
      const remedy = `Run \`bridge-harness setup ${packageName}\` or \`bridge-harness uninstall ${name}\`.`;
      yield [
        scope === "user" ? name : `${name} (this project)`,
        adapter
          ? await checkHost(adapter, scope === "user" ? user : project)
          : [{ status: "failure", message: `the copy of ${packageName} is gone`, remedy }],
      ];
    }
    const others = adapters.filter(
      (each) => isDetected(each, user) && !installed.some(({ name }) => name === each.name),
    );
    for (const { name } of others) {
      yield [
        name,
        [{ status: "warning", message: "found, but not set up", remedy: `Run \`bridge-harness setup ${name}\`.` }],
      ];
    }
    if (installed.length + others.length === 0) {
      const remedy = "Install one, and run `bridge-harness setup`.";
      yield ["hosts", [{ status: "warning", message: "no host was found", remedy }]];
    }
  } catch (error) {
    yield ["hosts", [{ status: "failure", message: messageOf(error), remedy: "Correct that, and run doctor again." }]];
  }
}

function asFinding(line: Line): Finding {
  return line.status === "note" ? { status: "ok", message: line.message } : line;
}

const marks = { note: ["dim", "-"], ok: ["green", "✓"], warning: ["yellow", "!"], failure: ["red", "✗"] } as const;

function describe(line: Line): string {
  const [colour, mark] = marks[line.status];
  const text = "remedy" in line ? `${line.message}\n${line.remedy}` : line.message;
  return `  ${styleText(colour, mark, { stream: process.stdout })} ${printable(text).replaceAll("\n", "\n    ")}`;
}
