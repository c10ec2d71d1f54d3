import type * as z from "zod/mini";
import { BridgeError, type ErrorCode, messageOf } from "../errors.ts";
import { describeIssue } from "./issue.ts";
import { checkNesting } from "./nesting.ts";

type Fields = Record<string, unknown>;

/** A kind of JSON file that we store. Its `version` is 1, and one more for each upgrade step. */
export interface Format<T> {
  /** Of the newest version. Each package bundles its own zod, so only the method that is used is named. */
  readonly schema: {
    safeParse(value: unknown): { data: T; error?: undefined } | { data?: undefined; error: z.core.$ZodError };
  };
  /** By name, oldest first. The first takes version 1 to version 2. */
  readonly steps?: Readonly<Record<string, (stored: Fields) => Fields>>;
}

export function toStored(format: Pick<Format<unknown>, "steps">, value: object): string {
  return `${JSON.stringify({ ...value, version: versionOf(format) }, null, 2)}\n`;
}

/** Reads the text of the file at `path`, of this version or an earlier one. */
export function fromStored<T>(format: Format<T>, text: string, path: string, code: ErrorCode = "UNUSABLE_FILE"): T {
  let problem: string;
  try {
    const { data, error } = format.schema.safeParse(upgraded(format, { ...JSON.parse(text.trim()) }, path));
    if (!error) return data;
    problem = describeIssue(error);
  } catch (error) {
    if (error instanceof BridgeError) throw error;
    // The parser's own words would repeat some of the file, which may hold a secret.
    problem = error instanceof SyntaxError ? "it is not JSON" : messageOf(error);
  }
  // Checked only now, since a sound file may wrap a value that is itself at the limit.
  checkNesting(text, path, code);
  throw new BridgeError(code, `${path} is damaged: ${problem}. Restore it, or remove it.`);
}

function upgraded({ steps = {} }: Format<unknown>, stored: Fields, path: string): Fields {
  const { version = 1 } = stored;
  if (typeof version !== "number" || !Number.isInteger(version) || version < 1) throw new Error("it has no version");
  return stepsFrom(version, steps, path).reduce((before, step) => step(before), stored);
}

/**
 * The steps that something stored as `version` has yet to go through. It refuses what a newer program wrote.
 * The first step starts from version `first`, which for a database is 0.
 */
export function stepsFrom<Step>(
  version: number,
  steps: Readonly<Record<string, Step>>,
  path: string,
  first = 1,
): Step[] {
  if (version - first <= Object.keys(steps).length) return Object.values(steps).slice(version - first);
  const cause = `${path} was written by a newer bridge-harness (format ${version}), and is left as it is`;
  throw new BridgeError("UNSUPPORTED_VERSION", `${cause}. Upgrade this one.`);
}

export function versionOf({ steps = {} }: { readonly steps?: object }): number {
  return Object.keys(steps).length + 1;
}
