// An MCP client with no adapter says nothing about its shells, so they are told by where they stand among its children.
import { basename } from "node:path";
import { ancestry, type Process } from "./ancestry.ts";

const shell = /^-?(\S*\/)?(ba|da|z|k|fi)?sh( |$)/;
const packageRunner = /^(\S*node )?(\S*\/)?(npx|bunx|(npm|pnpm|yarn)(\.c?js)? (exec|dlx))( |$)/;

const isShell = ({ command }: Process): boolean => shell.test(command);
const runsOneCommand = (each: Process): boolean => isShell(each) && / -[a-z]*c /.test(each.command);

/** The client that started this server, past `npx` and `sh -c`. Undefined if a person or a script did. */
export function clientPid(): number | undefined {
  const client = ancestry().ancestors.find((each) => !runsOneCommand(each) && !packageRunner.test(each.command));
  return client && !isShell(client) ? client.pid : undefined;
}

/**
 * Whether a shell stands between the client and this process, as one does for every command of a model. A shell that
 * gives its own process to a lone command leaves that command's path in `_`.
 */
export function cameThroughShell(between: readonly Process[], env: NodeJS.ProcessEnv): boolean {
  return between.some(isShell) || basename(env._ ?? "") === "bridge-harness";
}

/** An editor's own terminal may be its person's or its model's. */
export function mayBeTyped(between: readonly Process[]): boolean {
  return between.some((each) => each.hasTerminal && each.leadsSession && isShell(each) && !runsOneCommand(each));
}
