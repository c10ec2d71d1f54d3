import { randomBytes } from "node:crypto";
import { foreignCause, isSecret } from "@bridge-harness/system/http";
import type { HttpBindings } from "@hono/node-server";
import type { MiddlewareHandler } from "hono";

const invitationMs = 2 * 60 * 1000;

const headers = {
  "Content-Security-Policy": [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join("; "),
  "Cache-Control": "no-store",
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
  "X-DNS-Prefetch-Control": "off",
};

export const secureHeaders: MiddlewareHandler = (context, next) => {
  for (const [name, value] of Object.entries(headers)) context.header(name, value);
  return next();
};

const newSecret = (): string => randomBytes(16).toString("hex");

/** Decides who is served. The secret is in the path, because a cookie would also go to every other port of localhost. */
export class Access {
  readonly secret: string = newSecret();
  #invitation: { readonly code: string; readonly until: number } | undefined;

  /** A stand-in for the secret that works once, and soon. It replaces any earlier one. */
  invite(): string {
    this.#invitation = { code: newSecret(), until: Date.now() + invitationMs };
    return this.#invitation.code;
  }

  readonly guard: MiddlewareHandler<{ Bindings: HttpBindings }> = async (context, next) => {
    const { incoming } = context.env;
    const port = incoming.socket.localPort;
    const cause = foreignCause(incoming, ["127.0.0.1", "localhost"], { direct: true });
    if (cause === "Host") return context.text(`Refused: Host must be 127.0.0.1:${port}.\n`, 403);
    if (cause) return context.text("Refused: a foreign Origin.\n", 403);

    const given = context.req.path.split("/")[1] ?? "";
    if (isSecret(given, this.secret)) return next();
    if (this.#invitation && Date.now() < this.#invitation.until && isSecret(given, this.#invitation.code)) {
      this.#invitation = undefined;
      return context.redirect(`/${this.secret}/`);
    }
    return context.text("Refused: open the whole address that `bridge-harness dashboard` printed.\n", 403);
  };
}
