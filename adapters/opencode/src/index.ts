import type { Adapter } from "@bridge-harness/install";
import { opencode } from "./install.ts";

export const adapters: readonly Adapter[] = [opencode];
