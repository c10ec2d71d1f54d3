import { join } from "node:path";

export interface Meeting {
  readonly folder: string;
  /** Holds the path of the server's socket. */
  readonly address: string;
  /** Holds the latest `SessionStart` event, for a server that starts after it. */
  readonly start: string;
}

/** The files by which the hooks and the MCP server of one Gemini CLI, their common parent, find each other. */
export function meeting(): Meeting {
  const [, , folder] = process.argv;
  if (!folder) throw new TypeError("Gemini CLI starts this program. Run `bridge-harness setup gemini`.");
  return { folder, address: join(folder, `${process.ppid}.address`), start: join(folder, `${process.ppid}.start`) };
}
