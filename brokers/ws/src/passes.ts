import { createHash } from "node:crypto";
import type { Broker, Key } from "@bridge-harness/core";
import * as z from "zod/mini";

/** Lets one token into one space: a store of its own, from which nothing of the host's bridge can be reached. */
export interface Pass {
  /** Lower-case letters and digits. */
  readonly space: string;
  readonly expiresAt?: number;
}

export const passPrefix: Key = ["pass"];

export const storedPass: z.ZodMiniType<Pass & { digest: string }> = z.object({
  digest: z.string(),
  space: z.string().check(z.regex(/^[a-z0-9]{1,64}$/)),
  expiresAt: z.optional(z.number()),
});

/** Of the header that shows a token. The daemon stores no token itself. */
export function digestOf(authorization: string): string {
  return createHash("sha256").update(authorization).digest("hex");
}

/**
 * Gives a token its pass, or with `undefined` takes that away and ends its connections. `host` is a connection to the
 * host's own bridge. A space is deleted with its last pass.
 */
export function setPass(host: Broker, token: string, pass: Pass | undefined): Promise<void> {
  const digest = digestOf(`Bearer ${encodeURIComponent(token)}`);
  return host.records.put([...passPrefix, digest], pass && JSON.stringify({ digest, ...pass }));
}
