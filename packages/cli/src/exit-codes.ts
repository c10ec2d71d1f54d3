import { hasCode } from "@bridge-harness/system";

export const exitCodes = { failed: 1, usage: 2, unknown: 3, broker: 4, noAnswer: 5, taken: 6, rejected: 7 } as const;

const byErrorCode = Object.entries({
  INVALID_INPUT: exitCodes.usage,
  UNKNOWN_RECIPIENT: exitCodes.unknown,
  AMBIGUOUS_RECIPIENT: exitCodes.unknown,
  UNKNOWN_ROOM: exitCodes.unknown,
  UNKNOWN_MESSAGE: exitCodes.unknown,
  UNKNOWN_TASK: exitCodes.unknown,
  BROKER_UNREACHABLE: exitCodes.broker,
  BROKER_REFUSED: exitCodes.broker,
  NOT_HOLDER: exitCodes.taken,
  TASK_NOT_OPEN: exitCodes.taken,
  RESERVED: exitCodes.taken,
});

export function exitCodeFor(error: unknown): number {
  return byErrorCode.find(([code]) => hasCode(error, code))?.[1] ?? exitCodes.failed;
}
