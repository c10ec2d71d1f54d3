import type { HttpBindings } from "@hono/node-server";
import type { Context, MiddlewareHandler } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import type { Pairings } from "./pairings.ts";

/** Our own code, which the page that pairs needs. It says nothing of the bridge. */
const forAnyone = /^\/(pair\.html|icon\.svg|assets\/[\w-]+\.(js|css))$/;
/** The longest that browsers keep a cookie. Each visit starts it again. */
const cookieSeconds = 400 * 24 * 60 * 60;
const recheckMs = 250;

/** Serves only paired browsers, at `origin`. A tunnel may rewrite `Host`, so the cookie and `Origin` decide. */
export function pairedOnly(origin: string, pairings: Pairings): MiddlewareHandler<{ Bindings: HttpBindings }> {
  // Browsers keep cookies by host, and two homes may share one.
  const cookie = `bridge-harness-${new URL(origin).port || 443}`;
  // Lax, since the link of a notification is opened from another site.
  const remember = (context: Context, token: string): void =>
    setCookie(context, cookie, token, { prefix: "host", httpOnly: true, sameSite: "Lax", maxAge: cookieSeconds });

  return async (context, next) => {
    const { req: request } = context;
    const isReading = request.method === "GET" || request.method === "HEAD";
    if (/^\s*http\s*(,|$)/i.test(request.header("X-Forwarded-Proto") ?? ""))
      return context.text("Refused: this page is served only over https.\n", 403);
    if ((request.header("Origin") ?? (isReading && origin)) !== origin)
      return context.text("Refused: a foreign Origin.\n", 403);
    if (isReading && forAnyone.test(request.path)) return next();

    if (request.method === "POST" && request.path === "/pair") {
      const token = pairings.redeem(request.header("Pairing-Code") ?? "");
      if (!token) return context.text("This code is used, or too old. Run `bridge-harness device pair` again.\n", 403);
      remember(context, token);
      return context.body(null, 204);
    }

    const token = getCookie(context, cookie, "host");
    if (!token || !pairings.has(token))
      return context.text("This browser is not paired. Run `bridge-harness device pair`, and scan the code.\n", 403);
    if (request.path === "/") remember(context, token);
    // A page that is open has a stream of events, which must end with its pairing.
    const { outgoing } = context.env;
    const recheck = setInterval(() => pairings.has(token) || outgoing.destroy(), recheckMs);
    outgoing.once("close", () => clearInterval(recheck));
    return next();
  };
}
