import { BridgeError, quote } from "@bridge-harness/system";
import { dollarsText } from "../costs/spending.ts";

/** Tokens are input and output together. With both, the first that is reached counts. */
export type Amount = { readonly dollars?: number; readonly tokens?: number };

export const units = ["dollars", "tokens"] as const;

const typedAmount = /^(\$?)\s*(\d{1,3}(?:[,_]\d{3})+(?:\.\d+)?|\d*\.?\d+)\s*([km]?)\s*(\$|usd|dollars?|tokens?)?$/;

/** As a person types it: `$20`, `20 dollars`, `20usd`, `2m tokens`. A number with no unit is in `usual`. */
export function parseAmount(typed: string, usual?: keyof Amount): Amount {
  const [, sign, digits = "", scale, word] = typedAmount.exec(typed.trim().toLowerCase()) ?? [];
  const value = Number(digits.replace(/[,_]/g, "")) * (scale === "m" ? 1e6 : scale === "k" ? 1e3 : 1);
  const isTokens = word?.startsWith("token");
  const unit = sign || (word && !isTokens) ? "dollars" : isTokens ? "tokens" : usual;
  const amount = unit === "tokens" ? Math.round(value) : value;
  if (unit && amount > 0 && amount <= Number.MAX_SAFE_INTEGER && !(sign && isTokens)) return { [unit]: amount };
  const remedy = "Give a number above 0 and its unit, such as `20 dollars` or `2,000,000 tokens`";
  throw new BridgeError("INVALID_INPUT", `${quote(typed)} is no budget. ${remedy}.`);
}

export function amountText({ dollars, tokens }: Amount): string {
  const parts = [
    dollars === undefined || dollarsText(dollars),
    tokens === undefined || `${tokens.toLocaleString("en")} tokens`,
  ];
  return parts.filter((part) => part !== true).join(" and ");
}

export function isSameAmount(one: Amount | undefined, other: Amount | undefined): boolean {
  return units.every((unit) => one?.[unit] === other?.[unit]);
}
