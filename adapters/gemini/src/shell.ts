import type { HostShell } from "@bridge-harness/kit";

export const shell: HostShell = { sign: "GEMINI_CLI" };
