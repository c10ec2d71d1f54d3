import type { Need } from "@bridge-harness/core";
import { printable } from "@bridge-harness/system";

/** A mark that reorders a line could make a command read as another. */
export function withPrintableDialog(need: Need): Need {
  if (!need.dialog) return need;
  const shown = (_key: string, value: unknown): unknown => (typeof value === "string" ? printable(value) : value);
  return { ...need, dialog: JSON.parse(JSON.stringify(need.dialog, shown)) };
}
