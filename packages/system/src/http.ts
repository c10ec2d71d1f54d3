import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";

/**
 * The header that shows a request to come from another site's page, if one does. A `Host` that is none of `names`
 * means DNS rebinding. With `direct`, no proxy or port mapping may stand between.
 */
export function foreignCause(
  { headers: { host = "", origin }, socket }: IncomingMessage,
  names: readonly string[],
  { direct = false }: { readonly direct?: boolean } = {},
): "Host" | "Origin" | undefined {
  const [, name, given = "80"] = /^(.*?)(?::(\d+))?$/.exec(host.toLowerCase()) ?? [];
  if (!names.some((own) => own.toLowerCase() === name) || (direct && Number(given) !== socket.localPort)) return "Host";
  const isOwn = origin === `http://${host}` || (!direct && origin === `https://${host}`);
  return origin === undefined || isOwn ? undefined : "Origin";
}

/** Takes the same time however much of the secret was guessed. */
export function isSecret(given: string, secret: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(given), digest(secret));
}
