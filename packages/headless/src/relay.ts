// The MCP server that a host starts for one turn. The tools themselves run in the process that started the host.
import { connectLocal } from "@bridge-harness/system/sockets";

const socket = await connectLocal(process.env.BRIDGE_TOOLS ?? "");
process.stdin.pipe(socket).pipe(process.stdout);
socket.on("close", () => process.exit());
