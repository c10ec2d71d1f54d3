import type { Finding } from "@bridge-harness/install";

/** A `note` was not checked: it says what the broker declares, and that may be a weakness. */
export type Line = Finding | { readonly status: "note"; readonly message: string };
export type Section = readonly [name: string, lines: readonly Line[]];
