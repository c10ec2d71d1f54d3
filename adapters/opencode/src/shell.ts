import type { HostShell } from "@bridge-harness/kit";

export const shell: HostShell = { conversation: "OPENCODE_SESSION_ID", sign: "OPENCODE" };
