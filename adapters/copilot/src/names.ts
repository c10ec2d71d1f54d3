export const host = "copilot";
export const extension = "bridge-harness";
export const toolPrefix = "bridge_";

/** Set, it makes Copilot CLI ask its person whether our extension may answer approvals. */
export const consentVariable = "BRIDGE_COPILOT_APPROVALS";
export const noConsent: string = `To answer from outside, start it once in this repository with ${consentVariable}=1, and always allow the extension.`;
export const noQuestions = "Our extension only sees that a question is open.";
