import type { Adapter } from "@bridge-harness/install";
import { qwen } from "./install.ts";

export const adapters: readonly Adapter[] = [qwen];
