import { dirname, join } from "node:path";
import type { Environment, McpServerEntry } from "@bridge-harness/headless";
import { describeIssue } from "@bridge-harness/system/json";
import * as z from "zod/mini";
import { readJson, skippedIn, unreadKeys } from "./files.ts";
import type { Places } from "./places.ts";

export type Server = McpServerEntry & {
  /** It matters only as `sse`, the older transport over HTTP. */
  readonly type?: string;
  /** For one call, in milliseconds. */
  readonly timeout?: number;
};
export type Servers = Readonly<Record<string, Server>>;

const strings = z.optional(z.record(z.string(), z.string()));
const timeout = z.optional(z.number().check(z.positive(), z.maximum(2 ** 31 - 1)));
const program = z.object({ command: z.string(), args: z.optional(z.array(z.string())), env: strings, timeout });
const remote = z.object({ url: z.string(), headers: strings, type: z.optional(z.string()), timeout });
const server = z.union([program, remote]);
const serversFile = z.object({ mcpServers: z.optional(z.record(z.string(), z.unknown())) });

/** An entry that is not valid is left out, and named in `problems`. */
export async function readServers(file: string, problems: string[]): Promise<Servers> {
  const entries = Object.entries((await readJson(file, serversFile)).mcpServers ?? {});
  return Object.fromEntries(
    entries.flatMap(([name, entry]) => {
      const { data, error } = server.safeParse(entry);
      if (error) problems.push(`In ${file}, mcpServers.${name} is left out: ${describeIssue(error)}.`);
      if (!data) return [];
      const skipped = unreadKeys(entry, "command" in data ? program : remote).filter((key) => key !== "type");
      problems.push(
        ...skippedIn(
          file,
          skipped.map((key) => `mcpServers.${name}.${key}`),
        ),
      );
      return [[name, data]];
    }),
  );
}

export function readUserServers({ user }: Places, problems: string[]): Promise<Servers> {
  return readServers(join(dirname(user), "agent-mcp.json"), problems);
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
