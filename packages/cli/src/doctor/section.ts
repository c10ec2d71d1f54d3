import type { Finding } from "@bridge-harness/install";

export type Line = Finding | { readonly status: "note"; readonly message: string };
export type Section = readonly [name: string, lines: readonly Line[]];
