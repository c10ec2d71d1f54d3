export { BridgeError, type ErrorCode, hasCode, messageOf } from "./errors.ts";
export { type GitOptions, type GitResult, git, gitSync, outsideRepository, runGit } from "./git.ts";
export { bridgeHome } from "./home.ts";
export { identityVariables, withoutIdentity } from "./identity.ts";
export { KeyedQueue } from "./keyed-queue.ts";
export { boundedLines, edgeBytes } from "./lines.ts";
export { isWindows, refuseOnWindows } from "./platform.ts";
export { duration, excerpt, plural, printable, quote, quotePath, size } from "./text.ts";
export { Backoff, countdown, poll, within } from "./waiting.ts";
