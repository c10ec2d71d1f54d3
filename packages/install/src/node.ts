import { realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { bridgeHome } from "@bridge-harness/connect";
import { BridgeError } from "@bridge-harness/core";
import { isWindows } from "@bridge-harness/system";
import { saveFile } from "@bridge-harness/system/files";
import { findOnPath } from "@bridge-harness/system/processes";
import { quote } from "shlex";

/** Where version managers and package managers put Node, as shell words. A host's `PATH` often lacks them. */
const usualFolders = [
  '"$home"/.nvm/versions/node/*/bin',
  '"$home"/.config/nvm/versions/node/*/bin',
  '"$home"/.local/share/fnm/node-versions/*/installation/bin',
  '"$home/Library/Application Support"/fnm/node-versions/*/installation/bin',
  '"$home"/.volta/tools/image/node/*/bin',
  '"$home"/.local/share/mise/installs/node/*/bin',
  '"$home"/.asdf/installs/nodejs/*/bin',
  "/opt/homebrew/bin",
  "/usr/local/bin",
  "/usr/bin",
];
const isNewEnough = 'process.exit(Number(process.versions.node.localeCompare("20.19", "en", { numeric: true }) < 0))';

/** On Windows a script cannot stand in for a program, and version managers there keep Node at one path. */
const hasLauncher = !isWindows;

/** The command that hosts are given as Node. It outlasts the Node that runs setup. */
export function nodeCommand(env: NodeJS.ProcessEnv): string {
  const node = lastingNode(env);
  return hasLauncher ? launcherPath(env) : node;
}

/** The launcher ends in `exec`, so an adapter's parent is still its host. It fails with 1, which blocks no hook. */
export async function writeNodeLauncher(env: NodeJS.ProcessEnv): Promise<void> {
  if (!hasLauncher) return;
  const script = `#!/bin/sh
# Written by \`bridge-harness setup\`. Runs the Node that ran it, or another once that one is gone.
node=${quote(lastingNode(env))}
[ -x "$node" ] && exec "$node" "$@"
home=${quote(env.HOME || homedir())}
IFS=:
for folder in $PATH ${usualFolders.join(" ")}; do
  case $folder in /*) ;; *) continue ;; esac
  "$folder/node" -e '${isNewEnough}' </dev/null >/dev/null 2>&1 && exec "$folder/node" "$@"
done
echo "NODE_NOT_FOUND: $node is gone, and no other was found. Install Node 20.19 or later, and run bridge-harness setup." >&2
exit 1
`;
  await saveFile(launcherPath(env), script, { mode: 0o700 });
}

export async function removeNodeLauncher(env: NodeJS.ProcessEnv): Promise<void> {
  await rm(launcherPath(env), { force: true });
}

function launcherPath(env: NodeJS.ProcessEnv): string {
  return join(bridgeHome(env), "adapters", "run-node");
}

/**
 * This Node, by its name on `PATH` where that is a lasting link: Homebrew and Nix delete the folder behind the link
 * on an upgrade. The links that fnm and package managers make for one shell or one script do not last.
 */
export function lastingNode(env: NodeJS.ProcessEnv): string {
  const lasting = findOnPath("node", env).filter((path) => !/node_modules|fnm_multishells|yarn--|xfs-/.test(path));
  if (!process.versions.bun) return lasting.find((path) => realpathSync(path) === process.execPath) ?? process.execPath;
  if (lasting[0]) return lasting[0];
  throw new BridgeError("NODE_NOT_FOUND", 'there is no "node" on PATH. Install Node 20.19 or later.');
}
