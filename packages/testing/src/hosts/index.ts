import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { gemini } from "./gemini.ts";
import type { TestHost } from "./host.ts";
import { opencode, opencode2 } from "./opencode.ts";
import { omp, pi } from "./pi.ts";

export const hosts: Record<"claude" | "pi" | "omp" | "codex" | "gemini" | "opencode" | "opencode2", TestHost> = {
  claude,
  pi,
  omp,
  codex,
  gemini,
  opencode,
  opencode2,
};
