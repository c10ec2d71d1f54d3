import type { HostShell } from "@bridge-harness/kit";

export const shell: HostShell = { conversation: "QWEN_CODE_SESSION_ID" };
