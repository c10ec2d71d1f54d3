import type { HostShell } from "@bridge-harness/kit";

export const shell: HostShell = { conversation: "CODEX_THREAD_ID" };
