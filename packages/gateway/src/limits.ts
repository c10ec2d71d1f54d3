export interface GatewayLimits {
  /** Open MCP sessions. One more ends the session that has been idle longest, and is refused if none is idle. */
  readonly sessions: number;
  /** How long an MCP session lasts with no request or stream open. */
  readonly idleSeconds: number;
  /** Of all callers together. A request without the token does not count, so a stranger cannot use them up. */
  readonly requestsPerMinute: number;
}

export function completeLimits(given: Partial<GatewayLimits> = {}): GatewayLimits {
  const { sessions = 200, idleSeconds = 600, requestsPerMinute = 6000 } = given;
  return { sessions, idleSeconds, requestsPerMinute };
}

export const mebibyte: number = 1024 * 1024;
export const largestMcpBody: number = 4 * mebibyte;
/** Room for the largest attachment in base64. */
export const largestA2aBody: number = 36 * mebibyte;

export const mostOpenTasks = 1000;
/** Past this many, the finished tasks that are oldest go early. */
export const mostTasks = 10_000;
export const taskKeptMs: number = 7 * 24 * 60 * 60 * 1000;
