import type { HostShell } from "@bridge-harness/kit";

export const shell: HostShell = { conversation: "CLAUDE_CODE_SESSION_ID" };
