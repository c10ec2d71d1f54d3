import { BridgeError } from "@bridge-harness/core";
import type { Host, HttpMcpServer, McpServer, Place } from "./adapter.ts";
import { type ApplyOptions, applyChanges, type Outcome, planChanges } from "./apply.ts";
import type { Change } from "./change.ts";

/** Adds or updates any MCP server in the host's own format. One that the person wrote is replaced only with `force`. */
export async function addMcpServer(
  host: Host,
  place: Place,
  name: string,
  server: McpServer | HttpMcpServer,
  options?: ApplyOptions,
): Promise<Outcome[]> {
  return applyChanges(`mcp:${host.name}:${name}`, [mcpChange(host, place, name, server)], place, { ...options, host });
}

export async function removeMcpServer(
  host: Host,
  place: Place,
  name: string,
  options?: Pick<ApplyOptions, "dryRun">,
): Promise<Outcome[]> {
  return remove(`mcp:${host.name}:${name}`, mcpChange(host, place, name, { command: "" }), host, place, options);
}

/** Adds or updates a named block in the Markdown file that the host reads into every conversation. */
export async function addInstructions(
  host: Host,
  place: Place,
  name: string,
  text: string,
  options?: ApplyOptions,
): Promise<Outcome[]> {
  return applyChanges(`instructions:${host.name}:${name}`, [blockChange(host, place, name, text)], place, {
    ...options,
    host,
  });
}

/** A block in a file that several hosts read stays until it is removed for each host that it was added for. */
export async function removeInstructions(
  host: Host,
  place: Place,
  name: string,
  options?: Pick<ApplyOptions, "dryRun">,
): Promise<Outcome[]> {
  return remove(`instructions:${host.name}:${name}`, blockChange(host, place, name, ""), host, place, options);
}

/** The caller named the thing to remove, so it goes whoever wrote it. */
async function remove(
  owner: string,
  unrecorded: Change,
  host: Host,
  place: Place,
  options?: ApplyOptions,
): Promise<Outcome[]> {
  const plan = await planChanges(owner, [], place, { force: true, unrecorded, host });
  if (!options?.dryRun) await plan.commit();
  return plan.outcomes;
}

function mcpChange(host: Host, place: Place, name: string, server: McpServer | HttpMcpServer): Change {
  const files = host.files(place);
  const change = files.mcp?.(checked(name), "command" in server ? server : { command: "" });
  if (!change) throw unsupported(host, place, "MCP servers");
  if ("command" in server) return change;
  if (!/^https?:$/.test(URL.parse(server.url)?.protocol ?? "")) {
    throw new BridgeError(
      "INVALID_INPUT",
      "an MCP server needs a command, or a url that starts with http:// or https://.",
    );
  }
  if (!files.httpEntry || !("at" in change)) {
    throw new BridgeError("NOT_SUPPORTED", `${host.title}'s format for HTTP servers is not known. Add it by hand.`);
  }
  return { ...change, value: files.httpEntry(server) };
}

function blockChange(host: Host, place: Place, name: string, text: string): Change {
  const path = host.files(place).instructions;
  if (!path) throw unsupported(host, place, "instructions");
  if (text.includes(`<!-- END ${name} -->`)) {
    throw new BridgeError("INVALID_INPUT", `the text holds the comment that ends the ${name} block. Take it out.`);
  }
  return { kind: "block", path, name: checked(name), value: text.trim() };
}

function checked(name: string): string {
  if (/^\w[\w.-]{0,63}$/.test(name)) return name;
  throw new BridgeError(
    "INVALID_INPUT",
    `${JSON.stringify(name)} is not a name. Use up to 64 letters, digits, "_", "." or "-".`,
  );
}

function unsupported(host: Host, { scope }: Place, what: string): BridgeError {
  return new BridgeError("NOT_SUPPORTED", `${host.title} has no ${scope} file for ${what}. Try the other scope.`);
}
