/** One request to a model. A figure that the host does not give is left out, and shows as unknown. */
export interface ModelRequest {
  /** The same whenever this request is seen again, and no other request's on any agent. It is not stored. */
  readonly id: string;
  /** When it was answered, in milliseconds since 1970. Take it from the transcript, if it may be read twice. */
  readonly at: number;
  readonly model?: string;
  readonly provider?: string;
  /** All input, with what was read from the cache and written to it. */
  readonly inputTokens?: number;
  /** The part of the input that was read from the cache. */
  readonly cachedTokens?: number;
  /** The part of the input that was written to the cache, which costs more. */
  readonly cacheWriteTokens?: number;
  /** With thinking. */
  readonly outputTokens?: number;
  /** The host's own figure. Hosts give 0 for a model that they have no price for, so 0 counts as none. */
  readonly dollars?: number;
}

/** How much of one of a subscription's allowances is used. */
export interface Quota {
  /** Its length, such as `5h` or `7d`. */
  readonly window: string;
  readonly usedPercent: number;
  readonly resetsAt?: number;
}
