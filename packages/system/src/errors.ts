/** The commonest codes. Brokers, adapters and commands add their own. */
export type ErrorCode =
  | "AGENT_ONLINE"
  | "BROKER_UNREACHABLE"
  | "BROKER_REFUSED"
  | "CLOSED"
  | "INVALID_INPUT"
  | "MAILBOX_FULL"
  | "MESSAGE_TOO_LARGE"
  | "NAME_TAKEN"
  | "AMBIGUOUS_RECIPIENT"
  | "UNKNOWN_MESSAGE"
  | "UNKNOWN_RECIPIENT"
  | "UNKNOWN_ROOM"
  | "UNSUPPORTED_VERSION"
  | (string & {});

/** Its message reads `CODE: the cause. The remedy.` and holds no secret. */
export class BridgeError extends Error {
  override readonly name = "BridgeError";
  readonly code: ErrorCode;
  /** The message without its code. */
  readonly detail: string;

  constructor(code: ErrorCode, detail: string, options?: ErrorOptions) {
    super(`${code}: ${detail}`, options);
    this.code = code;
    this.detail = detail;
  }
}

/** Whether an error is ours or Node's with this code. Holds across copies of this package, unlike `instanceof`. */
export function hasCode(error: unknown, code: ErrorCode): boolean {
  return error instanceof Error && "code" in error && error.code === code;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
