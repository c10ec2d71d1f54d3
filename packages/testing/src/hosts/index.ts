import { claude } from "./claude.ts";
import { cline } from "./cline.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { gemini } from "./gemini.ts";
import type { TestHost } from "./host.ts";
import { opencode, opencode2 } from "./opencode.ts";
import { omp, pi } from "./pi.ts";
import { qwen } from "./qwen.ts";

export const hosts: Record<
  "claude" | "pi" | "omp" | "codex" | "gemini" | "opencode" | "opencode2" | "copilot" | "qwen" | "cline",
  TestHost
> = {
  claude,
  pi,
  omp,
  codex,
  gemini,
  opencode,
  opencode2,
  copilot,
  qwen,
  cline,
};
