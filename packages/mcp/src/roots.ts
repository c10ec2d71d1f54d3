import { realpathSync, statSync } from "node:fs";
import { isAbsolute, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { ResultSchema } from "@modelcontextprotocol/sdk/types.js";

const patienceMs = 5000;

/**
 * The folder that the client works in: an editor starts its servers in the home folder, or in `/`. That is this
 * process's own if it lies in one of the client's roots, or if the client names none in time. Otherwise it is the first.
 */
export async function clientFolder(server: Server): Promise<string> {
  const own = process.cwd();
  if (!server.getClientCapabilities()?.roots) return own;
  // The SDK's own schema would refuse every root for one that is a plain path, as some editors send.
  const answer = await server
    .request({ method: "roots/list" }, ResultSchema, { timeout: patienceMs })
    .catch(() => undefined);
  const folders = (Array.isArray(answer?.roots) ? answer.roots : []).flatMap((root) => folderOf(root?.uri) ?? []);
  return folders.some((folder) => `${own}${sep}`.startsWith(`${folder}${sep}`)) ? own : (folders[0] ?? own);
}

/** Undefined for what is no folder of this machine. */
function folderOf(uri: unknown): string | undefined {
  if (typeof uri !== "string") return undefined;
  try {
    const path = realpathSync(isAbsolute(uri) ? uri : fileURLToPath(uri));
    return statSync(path).isDirectory() ? path : undefined;
  } catch {
    return undefined;
  }
}
