import type { Adapter } from "@bridge-harness/install";
import { cline } from "./install.ts";

export const adapters: readonly Adapter[] = [cline];
