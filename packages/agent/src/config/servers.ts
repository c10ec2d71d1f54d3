import { dirname, join } from "node:path";
import type { Environment, McpServerEntry } from "@bridge-harness/headless";
import * as z from "zod/mini";
import { readJson } from "./files.ts";
import type { Places } from "./places.ts";

/** `type` matters only as `sse`, the older transport over HTTP. */
export type Server = McpServerEntry & { readonly type?: string };
export type Servers = Readonly<Record<string, Server>>;

const strings = z.optional(z.record(z.string(), z.string()));
const server = z.union([
  z.object({ command: z.string(), args: z.optional(z.array(z.string())), env: strings }),
  z.object({ url: z.string(), headers: strings, type: z.optional(z.string()) }),
]);
const serversFile = z.object({ mcpServers: z.optional(z.record(z.string(), server)) });

export async function readServers(file: string): Promise<Servers> {
  return (await readJson(file, serversFile)).mcpServers ?? {};
}

export function readUserServers({ user }: Places): Promise<Servers> {
  return readServers(join(dirname(user), "agent-mcp.json"));
}

/** Fills in `${NAME}` and `${NAME:-default}`, as `.mcp.json` allows. A variable that is not set stays as written. */
export function withVariables(entry: Server, env: Environment): Server {
  const fill = (text: string) =>
    text.replace(
      /\$\{(\w+)(?::-([^}]*))?\}/g,
      (whole, name: string, fallback?: string) => env[name] || (fallback ?? whole),
    );
  return server.parse(
    JSON.parse(JSON.stringify(entry), (_, value: unknown) => (typeof value === "string" ? fill(value) : value)),
  );
}
