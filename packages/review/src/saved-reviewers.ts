// Code goes to these hosts' vendors, so the choice is kept in the person's home, where no repository can make it.
import { join } from "node:path";
import { bridgeHome } from "@bridge-harness/system";
import { readIfThere, saveFile } from "@bridge-harness/system/files";
import { type Format, fromStored, toStored } from "@bridge-harness/system/json";
import * as z from "zod/mini";

const format: Format<{ readonly hosts: readonly string[] }> = { schema: z.object({ hosts: z.array(z.string()) }) };
const fileIn = (env: NodeJS.ProcessEnv): string => join(bridgeHome(env), "review.json");

/** Each is `HOST` or `HOST:MODEL`. */
export function savedReviewers(env: NodeJS.ProcessEnv): readonly string[] {
  const text = readIfThere(fileIn(env));
  return text === undefined ? [] : fromStored(format, text, fileIn(env)).hosts;
}

export function saveReviewers(hosts: readonly string[], env: NodeJS.ProcessEnv): Promise<void> {
  return saveFile(fileIn(env), toStored(format, { hosts }));
}
