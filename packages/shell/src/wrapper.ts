import type { Socket } from "node:net";
import { BridgeError } from "@bridge-harness/core";
import { connectLocal } from "@bridge-harness/system/sockets";
import { findShell } from "./find.ts";

/**
 * An MCP connection to the `wrap` that this process runs under, whose agent it then is. Undefined if there is none,
 * or if another client has that agent's tools.
 */
export async function connectToWrapper(env: NodeJS.ProcessEnv): Promise<Socket | undefined> {
  const resident = await findShell(env);
  if (!resident || resident instanceof BridgeError) return undefined;
  const { lineOn, result } = await import("./calls.ts");
  const socket = await connectLocal(resident.socket).catch(() => undefined);
  if (!socket) return undefined;
  const line = lineOn(socket);
  line.say({ method: "mcp" });
  const { data } = result.safeParse(await line.hear());
  if (data && !data.error) return socket.unpipe();
  socket.destroy();
  return undefined;
}
