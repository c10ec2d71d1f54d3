import { createHash } from "node:crypto";
import { relative } from "node:path";
import type { Definition } from "./definitions.ts";
import type { Servers } from "./servers.ts";
import { type HookTable, hookTable, type SharedSettings } from "./settings.ts";

/** All that a project offers which would run code or grant a permission. */
export interface Offer {
  readonly root: string;
  readonly settings: readonly SharedSettings[];
  readonly servers: Servers;
  readonly plugins: readonly { readonly file: string; readonly source: string }[];
  readonly commands: readonly Definition[];
  readonly agents: readonly Definition[];
}

/** A command's `` !`script` ``, which is replaced with the script's output. */
export const inlineScript: RegExp = /(?<![^\s(:])!`([^`]+)`/g;

export function scriptsIn({ body }: Definition): string[] {
  return [...body.matchAll(inlineScript)].map(([, script = ""]) => script);
}

/**
 * An offer, a line for each thing that it would do. The person is shown these lines, and these lines are what is
 * stored as trusted, so whatever a later pull or edit adds is not trusted yet.
 */
export function grantsOf({ root, settings, servers, plugins, commands, agents }: Offer): string[] {
  const json = JSON.stringify;
  const lines = [
    ...settings.flatMap(({ hooks = {}, permissions = {}, env = {} }) => [
      ...describeHooks(hooks),
      ...(permissions.allow ?? []).map((rule) => `allow ${rule}`),
      ...(permissions.defaultMode ? [`start in mode ${permissions.defaultMode}`] : []),
      ...Object.entries(env).map(([name, value]) => `set ${name}=${value}`),
    ]),
    ...Object.entries(servers).map(([name, server]) => `MCP server ${name}: ${json(server)}`),
    ...plugins.map(({ file, source }) => `plugin ${relative(root, file)} (${digest(source)})`),
    ...commands.flatMap((command) => [
      ...command.allowedTools.map((rule) => `/${command.name} allows ${rule}`),
      ...scriptsIn(command).map((script) => `/${command.name} runs ${script}`),
    ]),
    ...[...commands, ...agents].flatMap(({ name, hooks }) =>
      describeHooks(hookTable.safeParse(hooks).data ?? {}).map((hook) => `${name} has a ${hook}`),
    ),
  ];
  return [...new Set(lines)];
}

function describeHooks(table: HookTable): string[] {
  return Object.entries(table).flatMap(([event, groups]) =>
    groups.flatMap(({ matcher, hooks }) =>
      hooks.flatMap(({ command, args = [], if: only }) =>
        command ? `hook on ${[event, matcher, only].filter(Boolean).join(" ")}: ${[command, ...args].join(" ")}` : [],
      ),
    ),
  );
}

function digest(source: string): string {
  return createHash("sha256").update(source).digest("base64url").slice(0, 22);
}
