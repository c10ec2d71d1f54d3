import { createScanner } from "jsonc-parser";
import { BridgeError, type ErrorCode } from "../errors.ts";

/** How many levels of objects and lists a file that we read may have. Parsers run out of stack on far deeper ones. */
export const nestingLimit = 100;

/** Refuses the text of a JSON or JSONC file that is nested past the limit. It reads no further than that point. */
export function checkNesting(text: string, path: string, code: ErrorCode = "UNUSABLE_FILE"): void {
  const scanner = createScanner(text, true);
  for (let depth = 0; scanner.getPosition() < text.length; ) {
    scanner.scan();
    const first = text[scanner.getTokenOffset()];
    if (first === "}" || first === "]") depth = Math.max(0, depth - 1);
    if ((first === "{" || first === "[") && ++depth > nestingLimit) throw nestedTooDeeply(path, code);
  }
}

export function nestedTooDeeply(path: string, code: ErrorCode = "UNUSABLE_FILE"): BridgeError {
  return new BridgeError(
    code,
    `${path} is nested more than ${nestingLimit} levels deep, which is the limit. Flatten it.`,
  );
}
