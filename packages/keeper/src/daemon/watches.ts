import type { Socket } from "node:net";
import { chooseBroker } from "@bridge-harness/connect/internal";
import type { Need } from "@bridge-harness/core";
import { messageOf } from "@bridge-harness/system";
import { pick, type Variables } from "../environment.ts";
import { log } from "../log.ts";
import { Watch } from "./watch.ts";

/** Terminals differ in much else, such as `PATH`. */
const decides = /^(BRIDGE_(?!NODE$).*|(WAYLAND_)?DISPLAY|DBUS_SESSION_BUS_ADDRESS|\w+_PROXY|NODE_EXTRA_CA_CERTS)$/i;

/** Usually one. The agents of a home may be on different brokers, or name different targets. */
export class Watches {
  readonly #byKey = new Map<string, Watch>();
  readonly #isNeeded: () => boolean;

  constructor(isNeeded: () => boolean) {
    this.#isNeeded = isNeeded;
  }

  get all(): Watch[] {
    for (const [key, watch] of this.#byKey) if (watch.isOver) this.#byKey.delete(key);
    return [...this.#byKey.values()];
  }

  /** Watches the bridge that `env` leads to, for at least as long as `caller` is connected. */
  add(env: Variables, caller?: Socket): void {
    try {
      const key = JSON.stringify(Object.entries(pick(chooseBroker(env).env, (name) => decides.test(name))).sort());
      const known = this.#byKey.get(key);
      const watch = known && !known.isOver ? known : new Watch(env, this.#isNeeded);
      this.#byKey.set(key, watch);
      watch.lookSoon();
      if (!caller || caller.destroyed) return;
      watch.callers++;
      caller.once("close", () => {
        watch.callers--;
        watch.lookSoon();
      });
    } catch (error) {
      // Wrong settings stop no process. The caller is told of them by its own connection.
      log(messageOf(error));
    }
  }

  async raise(needs: readonly Need[]): Promise<void> {
    await Promise.all(this.all.map((watch) => watch.raise(needs)));
  }

  async close(): Promise<void> {
    await Promise.all(this.all.map((watch) => watch.close()));
  }
}
