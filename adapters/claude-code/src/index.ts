import type { Adapter } from "@bridge-harness/kit/install";
import { claudeCode } from "./install.ts";

export const adapters: readonly Adapter[] = [claudeCode];
