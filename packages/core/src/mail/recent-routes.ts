import QuickLRU from "quick-lru";
import { presenceLeaseMs } from "../identity/presence.ts";
import type { Address } from "../protocol/names.ts";
import type { Route } from "./routes.ts";

interface Lookup {
  readonly route: Promise<Route>;
  readonly usableUntil: number;
}

/**
 * Lets a stream of sends to one online agent share a lookup, for {@link presenceLeaseMs}. With a lookup for each, a
 * round trip takes 7 to 10 times that of a bare client.
 */
export class RecentRoutes {
  readonly #lookups = new QuickLRU<string, Lookup>({ maxSize: 100 });

  find(address: Address, lookUp: () => Promise<Route>): Promise<Route> {
    if (address.type !== "id" && address.type !== "agent") return lookUp();
    const key = address.type === "id" ? `id:${address.id}` : address.name;
    const now = performance.now();
    const recent = this.#lookups.get(key);
    if (recent && now < recent.usableUntil) return recent.route;
    const route = lookUp();
    const forget = (): boolean => this.#lookups.delete(key);
    this.#lookups.set(key, { route, usableUntil: now + presenceLeaseMs });
    route.then(
      ({ peers: [peer] }) => (peer?.presence && (address.type === "id" || peer.name === key)) || forget(),
      forget,
    );
    return route;
  }
}
