import { readList, writeList } from "../config/kept.ts";
import { type OpenServers, openServers } from "../extensions/mcp.ts";
import type { Run } from "../loop/run.ts";
import { subagentTool } from "../loop/subagent.ts";
import { Gate } from "../permissions/gate.ts";
import { type Access, isLevel, parseMode } from "../permissions/modes.ts";
import { parseRule } from "../permissions/rules.ts";
import type { Setup } from "../setup/setup.ts";
import { loadSetup } from "../setup/setup.ts";
import { memoryTool, todoTool } from "../tools/notes.ts";
import { type AgentTool, offeredAt } from "../tools/tool.ts";
import { webFetchTool } from "../tools/web-fetch.ts";
import { webSearchTool } from "../tools/web-search.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { AgentOptions } from "./options.ts";

/** What the settings and the project add to the agent. It is loaded anew when the person's trust changes. */
export class Extensions {
  readonly gate: Gate;
  setup: Setup;
  servers: OpenServers = { tools: [], failures: new Map(), close: async () => {} };
  readonly #options: AgentOptions;
  readonly #attended: boolean;

  constructor(setup: Setup, options: AgentOptions, attended: boolean) {
    this.setup = setup;
    this.#options = options;
    this.#attended = attended;
    this.gate = new Gate(setup.rules, this.#firstAccess());
  }

  async startServers(signal: AbortSignal): Promise<void> {
    const { places, servers } = this.setup;
    const env = { ...this.#options.env, ...this.setup.env, CLAUDE_PROJECT_DIR: places.root };
    await this.servers.close();
    const wanted = this.gate.access === "none" ? {} : servers;
    this.servers = await openServers(wanted, { cwd: places.cwd, env, signal, quiet: this.#attended });
  }

  /** Stores what the person trusts of the project, in place of what they did before. */
  async trust(grants: readonly string[]): Promise<void> {
    const { places, mode } = this.setup;
    await writeList(places, "trusted", grants);
    this.setup = await loadSetup({ ...this.#options, trust: false });
    this.gate.rules = this.setup.rules;
    if (this.setup.mode !== mode) this.gate.access = this.#firstAccess();
  }

  async alwaysAllow(rules: readonly string[]): Promise<void> {
    const { gate, setup } = this;
    const added = rules.map((rule) => parseRule(rule, setup.places, "your answer"));
    await writeList(setup.places, "allowed", [...(await readList(setup.places, "allowed")), ...rules]);
    gate.rules = { ...gate.rules, allow: [...gate.rules.allow, ...added] };
  }

  /** The tools beyond a worker's. A level of `--permissions` never asks, so it has none that reach the web or outlast it. */
  tools(run: Run, { workspace, tools }: { workspace: Workspace; tools: readonly AgentTool[] }): AgentTool[] {
    const { places, settings, plugins, agents } = this.setup;
    const asking = !isLevel(this.gate.access);
    const shared = [
      ...(asking ? [webFetchTool(settings.privateHosts), webSearchTool(run.env) ?? []].flat() : []),
      ...offeredAt(this.gate.access, [...plugins.flatMap((plugin) => plugin.tools), ...this.servers.tools]),
    ];
    return [
      todoTool(run.emit),
      subagentTool(agents, run, workspace, [...tools, ...shared]),
      ...(asking ? [memoryTool(places)] : []),
      ...shared,
    ];
  }

  /** With nobody at a terminal, only a flag lets it change anything. */
  #firstAccess(): Access {
    const { mode, permissions, allow } = this.#options;
    if (mode !== undefined) return parseMode(mode);
    return permissions ?? (this.#attended ? (this.setup.mode ?? "ask") : allow ? "ask" : "read");
  }
}
