import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packagesIn, sourcesOf } from "./imports.ts";

const hostName =
  /[Cc]laude|CLAUDE|[Cc]odex|CODEX|[Gg]emini|GEMINI|[Oo]pen[Cc]ode|OPENCODE|[Cc]opilot|COPILOT|[Qq]wen|QWEN|\b([Cc]line|[Pp]i|omp|Cursor)\b|\b(CLINE|PI)_/;

const mayNameHosts = [
  /^adapters\//,
  // It runs the real hosts.
  /^packages\/testing\//,
  // The lists that load the adapters, and the adapters that are a row of data each.
  /^packages\/cli\/src\/(hosts|agent-shell|mcp-hosts)\.ts$/,
];

/** The built-in agent reads one host's project format, and has a provider that shares another's name. */
const ofTheBuiltInAgent = /claude|gemini/gi;

/** Every other line of source that names a host, in code or in a comment. */
export function hostsNamedOutsideAdapters(root) {
  return packagesIn(root)
    .flatMap(({ folder }) => sourcesOf(root, folder))
    .filter((file) => !mayNameHosts.some((allowed) => allowed.test(file)))
    .flatMap((file) =>
      readFileSync(join(root, file), "utf8")
        .split("\n")
        .flatMap((line, at) =>
          hostName.test(file.startsWith("packages/agent/") ? line.replace(ofTheBuiltInAgent, "") : line)
            ? `${file}:${at + 1}: ${line.trim()}`
            : [],
        ),
    );
}
