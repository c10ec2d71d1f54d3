import { unescape as percentDecoded } from "node:querystring";
import type { NotifySettings } from "@bridge-harness/connect/internal";
import type { Notification } from "./notification.ts";

type Format = NonNullable<NotifySettings["format"]>;

interface Payload {
  readonly headers: Record<string, string>;
  readonly body: string;
}

const json = (value: object): Payload => ({
  headers: { "content-type": "application/json" },
  body: JSON.stringify(value),
});

/** Peers choose their own names, so each format is told, or made, to take the text as plain. */
const payloads: Record<Format, (notification: Notification) => Payload> = {
  json,
  ntfy: ({ title, text, link }) => ({
    headers: { "content-type": "text/plain; charset=utf-8", title, ...(link && { click: link }) },
    body: text,
  }),
  slack: ({ title, text, link }) =>
    json({
      text: withoutMarkup(`${title}\n${text}`) + (link ? `\n<${link}>` : ""),
      mrkdwn: false,
      parse: "none",
      unfurl_links: false,
    }),
  discord: ({ title, text, link }) =>
    json({
      content: `${title}\n${text.replace(/[\\*_~`|<>[\]#@:-]/g, "\\$&")}`,
      embeds: link ? [{ title: "Open the dashboard", url: link }] : undefined,
      allowed_mentions: { parse: [] },
    }),
};

/** Slack and Linux's notification servers read these three as markup. */
export function withoutMarkup(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

export const patienceMs = 10_000;
export const tooSlow: string = `it did not finish in ${patienceMs / 1000} s`;

/** How a post went. With no problem, the target has it. */
export interface Posted {
  readonly problem?: string;
  /** The target has asked not to be tried again before this. */
  readonly waitMs?: number;
}

export function postFor(
  { url: address, format }: { readonly url: string; readonly format: Format | undefined },
  notification: Notification,
): Payload & { readonly url: string } {
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) throw new Error("it is no http:// or https:// URL");
  const url = new URL(address);
  const { headers, body } = payloads[format ?? formatAt(url)](notification);
  if (url.username || url.password) {
    headers.authorization = `Basic ${Buffer.from(percentDecoded(`${url.username}:${url.password}`)).toString("base64")}`;
    url.username = url.password = "";
  }
  return { url: url.href, headers, body };
}

function formatAt({ hostname, pathname }: URL): Format {
  if (/^hooks\.slack(-gov)?\.com$/.test(hostname) || pathname.endsWith("/slack")) return "slack";
  if (/(^|\.)discord(app)?\.com$/.test(hostname)) return "discord";
  return /(^|\.)ntfy\./.test(hostname) ? "ntfy" : "json";
}
