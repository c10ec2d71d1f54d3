import type { Adapter } from "@bridge-harness/install";
import { omp, pi } from "./install.ts";

export const adapters: readonly Adapter[] = [pi, omp];
