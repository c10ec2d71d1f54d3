import { styleText } from "node:util";
import { unknownSettings } from "@bridge-harness/connect/internal";
import { messageOf } from "@bridge-harness/core";
import { checkInstalled, type Finding, installedHosts, isDetected, placeOf } from "@bridge-harness/install/internal";
import { printable } from "@bridge-harness/system";
import { exitCodes } from "../exit-codes.ts";
import { allAdapters } from "../hosts.ts";
import { printJson } from "../output.ts";
import { checkShares } from "../shares.ts";
import { checkBridge } from "./bridge-checks.ts";

import type { Line, Section } from "./section.ts";

export async function doctor({ json, wake }: { json?: boolean; wake?: string }): Promise<void> {
  const rows: (Finding & { section: string })[] = [];
  for (const sections of [checkSettings(), checkBridge(wake), checkShares(), checkHosts()]) {
    for await (const [section, lines] of sections) {
      rows.push(...lines.map((line) => ({ section, ...asFinding(line) })));
      if (!json) console.log(`${printable(section)}\n${lines.map(describe).join("\n")}`);
    }
  }
  const failures = rows.filter((row) => row.status === "failure").length;
  const warnings = rows.filter((row) => row.status === "warning").length;
  if (failures > 0) process.exitCode = exitCodes.failed;
  if (json) await printJson(rows);
  else if (failures > 0) console.log(`\n${failures} of ${rows.length} checks failed.`);
  else console.log(`\nNo check failed${warnings > 0 ? `, but ${warnings} of ${rows.length} gave a warning` : ""}.`);
}

async function* checkSettings(): AsyncGenerator<Section> {
  // Settings that cannot be read are the broker's failure, which comes next.
  const unknown = await unknownSettings(process.env).catch(() => []);
  const remedy = "Correct it, or take it out.";
  if (unknown.length > 0) yield ["settings", unknown.map((message) => ({ status: "warning", message, remedy }))];
}

/** One at a time: some hosts take seconds of processor time to answer. */
async function* checkHosts(): AsyncGenerator<Section> {
  try {
    const [user, project] = [placeOf(), placeOf({ project: process.cwd() })];
    const everywhere = await installedHosts(user.env);
    const installed = everywhere.filter(({ scope, root }) => scope === "user" || root === project.root);
    const adapters = await allAdapters(user.env);
    for (const host of installed) {
      const { name, scope, account, packageName } = host;
      const adapter = adapters.find((each) => each.name === name);
      const remedy = `Run \`bridge-harness setup ${packageName}\` or \`bridge-harness uninstall ${name}\`.`;
      const isChosen = Object.keys(account?.variables ?? {}).length > 0;
      yield [
        scope === "project" ? `${name} (this project)` : isChosen ? `${name} (${account?.folder})` : name,
        adapter
          ? await checkInstalled(adapter, scope === "user" ? user : project, host)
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
