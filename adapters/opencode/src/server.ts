import type { Hooks, ServerInput } from "./v1/host.ts";
import { startServer } from "./v1/server.ts";
import type { ServerContext, Setup } from "./v2/host.ts";
import { setUpService } from "./v2/service.ts";

/** OpenCode 1 calls `server`, and OpenCode 2 `setup`. */
export interface ServerPlugin {
  readonly id: string;
  server(input: ServerInput): Promise<Hooks>;
  readonly setup: Setup<ServerContext>;
}

/** `node` starts the broker: here, `process.execPath` is OpenCode itself. */
export function createPlugin({ node }: { node: string }): ServerPlugin {
  // OpenCode may also start `bridge-harness mcp` from its settings. This tells that not to join again.
  process.env.BRIDGE_JOINED_CLIENT = "opencode";
  return {
    id: "bridge-harness",
    server: (input) => startServer(input, node),
    setup: (context) => setUpService(context, node),
  };
}
