import type * as z from "zod/mini";

/** The first thing wrong with some input, by field. It never repeats the value, which may be a secret. */
export function describeIssue({ issues: [issue] }: z.core.$ZodError): string {
  const field = issue?.path.join(".") || "the whole";
  switch (issue?.code) {
    case "invalid_type":
      return `${field} must be ${{ int: "a whole number", array: "a list", object: "an object" }[String(issue.expected)] ?? `a ${issue.expected}`}`;
    case "too_small":
      return `${field} must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}`;
    case "too_big":
      return `${field} must be at most ${issue.maximum}`;
    case "invalid_value":
      return `${field} must be one of ${issue.values.join(", ")}`;
    default:
      return `${field} is not valid`;
  }
}
