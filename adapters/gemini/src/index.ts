import type { Adapter } from "@bridge-harness/install";
import { gemini } from "./install.ts";

export const adapters: readonly Adapter[] = [gemini];
