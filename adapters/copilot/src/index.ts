import type { Adapter } from "@bridge-harness/install";
import { copilot } from "./install.ts";

export const adapters: readonly Adapter[] = [copilot];
