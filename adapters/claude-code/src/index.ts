import type { Adapter } from "@bridge-harness/install";
import { claudeCode } from "./install.ts";

export const adapters: readonly Adapter[] = [claudeCode];
