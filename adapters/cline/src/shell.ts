import type { HostShell } from "@bridge-harness/kit";

export const shell: HostShell = { terminalSign: "CLINE_ACTIVE" };
