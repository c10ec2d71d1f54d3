import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { cleaned, keptDashboard, loadSettings, type NotifySettings, personOf } from "@bridge-harness/connect/internal";

/** Where notifications go. */
export type Target = {
  /** The same for all who would reach the same place, and no secret. */
  readonly key: string;
  /** The person has asked for the text of messages and errors. */
  readonly text: boolean;
  /** Where the keeper runs the dashboard, if it does. */
  readonly dashboard?: string;
} & (
  | { readonly type: "desktop" }
  | { readonly type: "url"; readonly url: string; readonly format: NotifySettings["format"] }
  | { readonly type: "command"; readonly command: string | readonly string[] }
);

/** What a host that filters the environment must pass on. */
export const notifyVariables: readonly string[] = [
  "BRIDGE_NOTIFY_URL",
  "BRIDGE_NOTIFY_DESKTOP",
  "DISPLAY",
  "WAYLAND_DISPLAY",
  "DBUS_SESSION_BUS_ADDRESS",
  "HTTP_PROXY",
  "HTTPS_PROXY",
  "NO_PROXY",
  "http_proxy",
  "https_proxy",
  "no_proxy",
];

export function targetsOf(given: NodeJS.ProcessEnv): Target[] {
  const env = cleaned(given);
  const { format, command, text = false, ...saved } = loadSettings(env).notify ?? {};
  const url = env.BRIDGE_NOTIFY_URL ?? saved.url?.trim();
  const asked = env.BRIDGE_NOTIFY_DESKTOP;
  const desktop = asked ? !/^(false|off|no|0)$/i.test(asked) : (saved.desktop ?? hasDesktop(env));
  const targets: Target[] = [];
  if (desktop) targets.push({ type: "desktop", key: digest("desktop", personOf(env).id), text });
  if (url) targets.push({ type: "url", key: digest("url", url), text, url, format });
  if (command?.length) targets.push({ type: "command", key: digest("command", command), text, command });
  const dashboard = keptDashboard(env)?.origin;
  return targets.map((target) => ({ ...target, dashboard }));
}

function hasDesktop({ DISPLAY, WAYLAND_DISPLAY, SSH_CONNECTION, PATH = "" }: NodeJS.ProcessEnv): boolean {
  if (process.platform === "darwin") return !SSH_CONNECTION;
  if (!DISPLAY && !WAYLAND_DISPLAY) return false;
  return PATH.split(delimiter).some((folder) => existsSync(join(folder, "notify-send")));
}

function digest(...parts: readonly unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 16);
}
