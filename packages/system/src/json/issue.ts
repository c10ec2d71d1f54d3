import type * as z from "zod/mini";
import { quote } from "../text.ts";

const typeNames = new Map(
  Object.entries({ int: "a whole number", array: "a list", object: "an object", record: "an object" }),
);

function typeName({ expected }: z.core.$ZodIssueInvalidType): string {
  return typeNames.get(expected) ?? `a ${expected}`;
}

/** The first thing wrong with some input, by field. It never repeats the value, which may be a secret. */
export function describeIssue({ issues }: z.core.$ZodError): string {
  // A misspelled field also leaves the right one missing, and is the more useful of the two to hear of.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  const steps = issue?.path.map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`)) ?? [];
  const field = steps.join("").replace(/^\./, "") || "the top level";
  switch (issue?.code) {
    case "invalid_type":
      return `${field} must be ${typeName(issue)}`;
    case "invalid_union": {
      const types = issue.errors.flat().filter((option) => option.code === "invalid_type");
      return `${field} must be ${types.map(typeName).join(" or ") || "one of its documented forms"}`;
    }
    case "too_small":
      if (issue.origin === "string") return `${field} is empty`;
      return `${field} must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}`;
    case "too_big":
      return `${field} must be at most ${issue.maximum}`;
    case "unrecognized_keys":
      return `${field} has the unknown field ${issue.keys.map(quote).join(", ")}`;
    default:
      return `${field} is not valid`;
  }
}
