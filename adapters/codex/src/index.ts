import type { Adapter } from "@bridge-harness/install";
import { codex } from "./install.ts";

export const adapters: readonly Adapter[] = [codex];
