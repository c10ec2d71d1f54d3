import { hasCode } from "@bridge-harness/system";

/** Undefined in place of the error for a message that history does not hold. */
export function unlessUnknown<Result>(lookup: Promise<Result>): Promise<Result | undefined> {
  return lookup.catch((error: unknown) => {
    if (hasCode(error, "UNKNOWN_MESSAGE")) return undefined;
    throw error;
  });
}
