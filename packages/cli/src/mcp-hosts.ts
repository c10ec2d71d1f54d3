import { join, parse } from "node:path";
import { homeIn, projectFolders, rulesOfIgnoreFile, rulesOfSettings } from "@bridge-harness/core/guards";
import type { Adapter, Change, HostFiles, McpServer, Place } from "@bridge-harness/install";
import { skillIn } from "@bridge-harness/skills";

type Row = Pick<Adapter, "name" | "title" | "aliases" | "program" | "userOnly" | "files" | "denyRules">;

/** Hosts that take an MCP entry and the skill, and cannot be woken. */
const rows: readonly Row[] = [
  {
    name: "cursor",
    title: "Cursor",
    denyRules: (place) =>
      projectFolders(place.cwd).flatMap((project) => [
        ...rulesOfIgnoreFile(join(project, ".cursorignore")),
        ...[join(homeIn(place.env), ".cursor", "cli-config.json"), join(project, ".cursor", "cli.json")].flatMap(
          (file) => rulesOfSettings(file, { ...place, cwd: project }, parse(project).root),
        ),
      ]),
    files: ({ root, scope }) => ({
      folder: join(root, ".cursor"),
      skills: join(root, scope === "user" ? ".cursor" : ".agents", "skills"),
      instructions: scope === "project" ? join(root, "AGENTS.md") : undefined,
      mcp: mcpServersIn(join(root, ".cursor", "mcp.json")),
      httpEntry: (server) => ({ ...server }),
    }),
  },
  {
    name: "openharness",
    title: "OpenHarness",
    userOnly: true,
    files: ({ root, scope }) => {
      const folder = join(root, ".openharness");
      if (scope === "project") return { folder };
      const mcp = (name: string, server: McpServer): Change => ({
        kind: "json-item",
        path: join(folder, "mcp.json"),
        at: ["servers"],
        value: { name, transport: "stdio", ...server },
      });
      return { folder, skills: join(folder, "skills"), flatSkills: true, mcp };
    },
  },
];

export const adapters: readonly Adapter[] = rows.map((row) => ({
  ...row,
  module: import.meta.url,
  advice: "Restart it if it is running. It cannot be woken: it gets its mail when it calls `read`.",
  install: ({ files, node, packageFolder, env }) => [
    ...(files.mcp ? [files.mcp("bridge", bridgeServer(node, packageFolder, env))] : []),
    ...(files.skills ? [skillIn(files.skills, files.flatSkills)] : []),
  ],
}));

function bridgeServer(node: string, packageFolder: string, { BRIDGE_HOME }: Place["env"]): McpServer {
  // An editor is seldom started from the shell that has this variable.
  return {
    command: node,
    args: [join(packageFolder, "dist", "bin", "mcp.js")],
    ...(BRIDGE_HOME && { env: { BRIDGE_HOME } }),
  };
}

function mcpServersIn(path: string): HostFiles["mcp"] {
  return (name, server) => ({ kind: "json", path, at: ["mcpServers", name], value: { ...server } });
}
