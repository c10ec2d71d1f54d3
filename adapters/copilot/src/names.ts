export const host = "copilot";
export const extension = "bridge-harness";
export const toolPrefix = "bridge_";
