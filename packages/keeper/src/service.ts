// Having the system start the keeper at login: a systemd user unit on Linux, a launchd agent on macOS.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, parse } from "node:path";
import { promisify } from "node:util";
import { BridgeError, bridgeHome, hasCode, isWindows, messageOf } from "@bridge-harness/system";
import { saveFile } from "@bridge-harness/system/files";
import { keeperName } from "./contact.ts";
import { openVariables, pick, type Variables } from "./environment.ts";
import { logOf } from "./files.ts";

export interface Service {
  readonly label: string;
  /** The program and its arguments. */
  readonly command: readonly string[];
  readonly variables: Variables;
  readonly log: string;
}

const isMac = process.platform === "darwin";

/** Each home has its own. */
export function serviceFile(env: NodeJS.ProcessEnv): string {
  const home = env.HOME || homedir();
  const isUsual = bridgeHome(env) === bridgeHome({ HOME: home });
  const digest = createHash("sha256").update(bridgeHome(env)).digest("hex").slice(0, 8);
  const name = isUsual ? "bridge-harness-keeper" : `bridge-harness-keeper-${digest}`;
  if (isMac) return join(home, "Library", "LaunchAgents", `${name}.plist`);
  return join(env.XDG_CONFIG_HOME || join(home, ".config"), "systemd", "user", `${name}.service`);
}

/** Writes the service and enables it. `command` runs a keeper that will still be there after a reboot. */
export async function installService(env: NodeJS.ProcessEnv, command: readonly string[]): Promise<string> {
  if (isWindows) {
    const remedy = "Have the Task Scheduler run `bridge-harness keeper start` when you log on";
    throw new BridgeError("UNSUPPORTED_PLATFORM", `Windows has neither systemd nor launchd. ${remedy}.`);
  }
  const [file, log] = [serviceFile(env), logOf(env, keeperName)];
  // The system sets these anew for each login.
  const variables = pick(openVariables(env), (name) => !["XDG_RUNTIME_DIR", "TMPDIR"].includes(name));
  mkdirSync(dirname(log), { recursive: true, mode: 0o700 });
  await saveFile(file, (isMac ? launchdAgent : systemdUnit)({ label: parse(file).name, command, variables, log }), {
    mode: 0o644,
  });
  // launchd loads every agent in its folder at login.
  if (!isMac) await enable(env, file);
  return file;
}

/** False if there was none. A keeper that is running goes on. */
export async function uninstallService(env: NodeJS.ProcessEnv): Promise<boolean> {
  const file = serviceFile(env);
  if (!existsSync(file)) return false;
  // All that `enable` made is this link, so this also works where systemd cannot be reached.
  rmSync(join(dirname(file), "default.target.wants", basename(file)), { force: true });
  rmSync(file);
  return true;
}

async function enable(env: NodeJS.ProcessEnv, file: string): Promise<void> {
  await promisify(execFile)("systemctl", ["--user", "enable", basename(file)], { env, timeout: 30_000 }).catch(
    (error: unknown) => {
      const cause = hasCode(error, "ENOENT") ? "there is no systemctl" : messageOf(error).trim().split("\n").at(-1);
      const remedy = "Without systemd, have `bridge-harness keeper start` run at login";
      throw new BridgeError("SERVICE_FAILED", `${file} is written, but not enabled: ${cause}. ${remedy}.`);
    },
  );
}

/** A keeper that ends with 0 has nothing to keep. What it keeps outlives it, and so do the brokers that it started. */
export function systemdUnit({ command, variables, log }: Service): string {
  const literal = (text: string): string => text.replaceAll("%", "%%");
  const word = (text: string): string => literal(JSON.stringify(text));
  const [program = "", ...args] = command;
  return `[Unit]
Description=The keeper of bridge-harness

[Service]
ExecStart=${[program, ...args.map((arg) => arg.replaceAll("$", "$$$$"))].map(word).join(" ")}
${Object.entries(variables)
  .map(([name, value]) => `Environment=${word(`${name}=${value}`)}`)
  .join("\n")}
StandardOutput=append:${literal(log)}
Restart=on-failure
RestartSec=2
KillMode=process

[Install]
WantedBy=default.target
`;
}

export function launchdAgent({ label, command, variables, log }: Service): string {
  const text = (value: string): string =>
    `<string>${value.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</string>`;
  const pairs = Object.entries(variables).map(([name, value]) => `<key>${name}</key>${text(value)}`);
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${text(label)}
  <key>ProgramArguments</key><array>${command.map(text).join("")}</array>
  <key>EnvironmentVariables</key><dict>${pairs.join("")}</dict>
  <key>StandardErrorPath</key>${text(log)}
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>AbandonProcessGroup</key><true/>
</dict>
</plist>
`;
}
