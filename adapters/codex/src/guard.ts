import { isWindows } from "@bridge-harness/system";

const broken = "bridge-harness cannot start: its files or Node are gone. The user can run bridge-harness doctor.";

/** Runs the server. If that fails, the shell itself answers Codex: as a server with no tools, and why. */
const script = [
  '"$0" "$1" "$PPID" && exit',
  "while read -r line; do",
  // Codex writes a request's id before anything else that is called so.
  `id=\${line#*'"id":'}; id=\${id%%[,\\}]*}`,
  "case $line in",
  `*'"method":"initialize"'*) answer='"result":{"protocolVersion":"2025-06-18","capabilities":{},"serverInfo":{"name":"bridge-harness","version":"0"}}' ;;`,
  `*'"method":"tools/list"'*) answer='"result":{"tools":[]}' ;;`,
  `*'"id":'*'"method":'*) answer='"error":{"code":-32603,"message":"${broken}"}' ;;`,
  "*) continue ;;",
  "esac",
  `printf '{"jsonrpc":"2.0","id":%s,%s}\\n' "$id" "$answer"`,
  "done",
].join("\n");

/**
 * Codex opens no thread while a `required` server cannot start, and starts no other kind before a thread's first turn.
 * So the entry depends on nothing that can be removed: neither on Node nor on the bridge's home.
 */
export function guardedCommand(node: string, server: string): { command: string; args: string[] } {
  if (isWindows) return { command: node, args: [server] };
  return { command: "/bin/sh", args: ["-c", script, node, server] };
}
